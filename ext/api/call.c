/* What every function call goes through. */
#include "api/call.h"

#include "api/fault.h"

static void run_writer(Call *call) {
  Ledger *ledger = call->ledger;
  bool alone = caller_check_function(call);
  if (call->db->rc) return;
  promoted_begin(&ledger->promoted, &ledger->schema, !alone);
  call->function->run(call);
  promoted_end(&ledger->promoted, !call->db->rc);
}

void call_dispatch(sqlite3_context *context, int argc, sqlite3_value **argv) {
  const Registration *registration = sqlite3_user_data(context);
  Connection *connection = registration->connection;
  const Function *function = registration->function;
  Db *db = &connection->ledger.db;
  Call call = {context, function, connection, &connection->ledger, db, argc, argv};
  if (function->effect == WRITES) {
    run_writer(&call);
  } else if (!db->rc) {
    function->run(&call);
  }
  if (!db->rc) return;
  bool concerns_seats = function->effect != PURE && function->effect != TIDIES;
  if (concerns_seats) connection->last_answer.outcome = OUTCOME_NONE;
  fault_to_function(db, context, function->name);
}

bool call_accept(Call *call, int index, const char *name, const char *problem) {
  if (problem) {
    Shown shown;
    db_fail(call->db, SQLITE_ERROR, "%s %s %s", name,
            value_show(call->db, call->argv[index], &shown), problem);
  }
  return !call->db->rc;
}

bool call_read_id(Call *call, int index, const char *name, char id[ID_SIZE]) {
  const char *problem = value_read_id(call->db, call->argv[index], id);
  if (problem) db_fail(call->db, SQLITE_ERROR, "%s %s", name, problem);
  return !call->db->rc;
}

void call_return_text(Call *call, char *text) {
  if (text) sqlite3_result_text(call->context, text, -1, sqlite3_free);
}
