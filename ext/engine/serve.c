/* Serving a request under the lock: its request id, and sharing a draft with other requests. */
#include "engine/serve.h"

#include "engine/engine.h"
#include "engine/wishes.h"
#include "store/answers.h"
#include "store/student.h"

bool engine_serve(Draft *draft, const Request *request, Answer *answer) {
  if (!request->cause.request_id) {
    engine_decide(draft, request, answer);
    return answer->outcome != OUTCOME_INVALID;
  }
  if (!draft_require_init(draft, "a request id")) return true;
  char *call = answers_describe_call(draft, request);
  Recall recall = answers_recall(draft, request, call, answer);
  if (recall == RECALL_NEW_ID) {
    engine_decide(draft, request, answer);
    if (answer->outcome != OUTCOME_INVALID) answers_remember(draft, request, call, answer);
  }
  sqlite3_free(call);
  return recall != RECALL_OTHER_CALL && (draft->db->rc || answer->outcome != OUTCOME_INVALID);
}

void engine_serve_or_fail(Draft *draft, const Request *request, Answer *answer) {
  if (engine_serve(draft, request, answer)) return;
  wishes_require_term(draft->db, answer);
  db_fail(draft->db, SQLITE_CONSTRAINT,
          "request_id %Q was already used for another call; give each call its own",
          request->cause.request_id);
}

/*
** A user's trigger must see each request's writes in turn, and may change what the next one sees.
** A drop could cancel an add in the draft before the user's constraints had seen either.
*/
void draft_flush_if_needed(Draft *draft, const Request *request) {
  const Schema *schema = draft->schema;
  bool alone =
      schema->user_triggers || request->drops || !student_id_is_plain(schema, request->student);
  if (alone || draft->needs_flush) draft_restart(draft, request->codes[0], request->student);
  draft->needs_flush = alone;
}
