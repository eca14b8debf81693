/* The functions that change a student's seats, and the one that asks what would happen. */
#include "api/arguments.h"
#include "api/functions.h"
#include "engine/locking.h"

static void return_outcome(Call *call) {
  if (call->db->rc) return;
  sqlite3_result_text(call->context, outcome_word(call->connection->last_answer.outcome), -1,
                      SQLITE_STATIC);
}

/* A plan lives in the arguments' arena, which the connection then takes over. */
static void keep_last_answer(Call *call, const Answer *answer, Arguments *arguments) {
  Connection *connection = call->connection;
  if (call->db->rc) return;
  connection->last_answer = *answer;
  if (!answer->plan) return;
  Arena older = connection->last_plan;
  connection->last_plan = arguments->arena;
  arguments->arena = older;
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
    keep_last_answer(call, &answer, &arguments);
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

/* Reads the arguments as this function does, and leaves the answer that it would give. */
static void preview_function(Call *call, const char *name) {
  const Function *function =
      function_named(&(Token){.start = name, .length = (int)strlen(name)}, NULL);
  Arguments arguments;
  if (arguments_read(&arguments, call->ledger, function->signature, call->argc, call->argv,
                     false)) {
    Answer answer;
    engine_preview(call->ledger, &arguments.request, &answer);
    keep_last_answer(call, &answer, &arguments);
  }
  arena_free(&arguments.arena);
}

void sql_enroll_can_change(Call *call) {
  preview_function(call, "enroll_change");
  return_outcome(call);
}

void sql_enroll_plan(Call *call) {
  preview_function(call, "enroll_courses");
  if (call->db->rc) return;
  sqlite3_result_text(call->context, call->connection->last_answer.plan, -1, SQLITE_TRANSIENT);
}
