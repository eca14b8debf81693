/* Serving a request under the lock: its request id, and sharing a draft with other requests. */
#include "engine/serve.h"

#include "engine/engine.h"
#include "store/student.h"

/* A numeric lop.ma takes 008 and 8 for one class. */
static void append_code(Draft *draft, sqlite3_str *call, const char *code) {
  Db *db = draft->db;
  static const char sql[] = "SELECT CAST(?1 AS NUMERIC) WHERE CAST(?1 AS NUMERIC) = ?1";
  bool numeric = draft->schema->class_id.affinity >= AFFINITY_NUMERIC;
  sqlite3_stmt *row = numeric ? db_query(db, sql, PARAMS(as_text(code))) : NULL;
  sqlite3_str_appendf(call, "%Q", row ? db_text(db, row, 0) : code);
  db_done(db, row);
}

/* The call as text, less the student, who has a column so as to compare as an id. */
static char *describe_call(Draft *draft, const Request *request) {
  Db *db = draft->db;
  static const char *const names[VERB_COUNT] = {
      "enroll",        "unenroll",    "enroll_swap", "enroll_all",
      "enroll_change", "enroll_hold", "enroll_wait", "enroll_override",
  };
  sqlite3_str *call = sqlite3_str_new(db->handle);
  sqlite3_str_appendall(call, names[request->verb]);
  for (int i = 0; i < request->drops + request->adds; i++) {
    sqlite3_str_appendall(call, i < request->drops ? " -" : " +");
    append_code(draft, call, request->codes[i]);
  }
  if (request->verb == VERB_HOLD) sqlite3_str_appendf(call, " %lld", request->seconds);
  return db_finish_string(db, call);
}

static void recall_answer(Db *db, sqlite3_stmt *row, Answer *answer) {
  answer->outcome = outcome_of_word(db_text(db, row, 1));
  answer->replayed = true;
  id_copy(answer->lop, db_text(db, row, 2));
  id_copy(answer->with, db_text(db, row, 3));
  answer->position = sqlite3_column_int64(row, 4);
  answer->ticket = sqlite3_column_int64(row, 5);
  answer->expires_at = sqlite3_column_int64(row, 6);
  if (!answer->outcome) {
    db_fail(db, SQLITE_MISMATCH,
            "the outcome stored for this request id in enroll_request is damaged");
  }
}

static void remember_answer(Draft *draft, const Request *request, const char *call,
                            const Answer *answer) {
  static const char sql[] =
      "INSERT INTO main.enroll_request(request_id, at, call, sinh_vien, outcome, lop, other,"
      " position, ticket, expires_at) VALUES(?1, ?2, ?3, ?4, ?5, ?6, nullif(?7, ''), ?8, ?9, ?10)";
  db_write_exactly(draft->db, 1, "enroll_request", sql,
                   PARAMS(as_text(request->cause.request_id), as_integer(draft->now), as_text(call),
                          as_text(request->student), as_text(outcome_word(answer->outcome)),
                          as_text(answer->lop), as_text(answer->with), as_nonzero(answer->position),
                          as_nonzero(answer->ticket), as_nonzero(answer->expires_at)));
}

bool engine_serve(Draft *draft, const Request *request, Answer *answer) {
  static const char sql[] =
      "SELECT call = ?2 AND sinh_vien = ?3, outcome, lop, other, position,"
      /* A class that is removed and added again gives out the same tickets to others. */
      "  (SELECT ticket FROM main.enroll_claim c WHERE r.ticket IS NOT NULL"
      "   AND c.sinh_vien = r.sinh_vien AND c.lop = r.lop AND c.ticket = r.ticket), expires_at"
      " FROM main.enroll_request r WHERE request_id = ?1";
  if (!request->cause.request_id) {
    engine_decide(draft, request, answer);
    return true;
  }
  if (!draft_require_init(draft, "a request id")) return true;
  Db *db = draft->db;
  char *call = describe_call(draft, request);
  sqlite3_stmt *row = db_query(
      db, sql,
      PARAMS(as_text(request->cause.request_id), as_text(call), as_text(request->student)));
  bool same_call = !row || sqlite3_column_int(row, 0);
  if (row) {
    recall_answer(db, row, answer);
    db_done(db, row);
  } else {
    engine_decide(draft, request, answer);
    remember_answer(draft, request, call, answer);
  }
  sqlite3_free(call);
  return same_call;
}

void engine_serve_or_fail(Draft *draft, const Request *request, Answer *answer) {
  if (engine_serve(draft, request, answer)) return;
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
