/* The functions that change a student's seats, and the one that asks what would happen. */
#include "api/arguments.h"
#include "api/functions.h"
#include "engine/locking.h"

static void return_outcome(Call *call) {
  if (call->db->rc) return;
  sqlite3_result_text(call->context, outcome_word(call->connection->last_answer.outcome), -1,
                      SQLITE_STATIC);
}

void sql_change_seats(Call *call) {
  Ledger *ledger = call->ledger;
  Arguments arguments;
  if (arguments_read(&arguments, ledger, call->function->signature, call->argc, call->argv,
                     false)) {
    /* Not straight into last_answer, which a user's trigger could overwrite by enroll_can(). */
    Answer answer;
    /* Another connection that served the call could not tell this one whom it promoted. */
    bool may_queue = !ledger->promoted.noting;
    rush_route(&call->connection->rush, ledger, &arguments.request, &answer, may_queue);
    if (!call->db->rc) call->connection->last_answer = answer;
    return_outcome(call);
  }
  arena_free(&arguments.arena);
}

void sql_enroll_can(Call *call) {
  char code[ID_SIZE], student[ID_SIZE];
  if (!call_read_id(call, 0, "lop", code) || !call_read_id(call, 1, "sv", student)) return;
  Request request = {VERB_ENROLL, student, (const char *const[]){code}, .adds = 1};
  engine_preview(call->ledger, &request, &call->connection->last_answer);
  return_outcome(call);
}
