/* The functions that a DBA calls. */
#include "api/functions.h"

#include "admin/capacity.h"
#include "admin/config.h"
#include "admin/init.h"
#include "admin/merge.h"
#include "admin/repair.h"
#include "admin/sweep.h"
#include "audit/check.h"

void sql_enroll_init(Call *call) {
  bool has_names = call->argc == 1 && sqlite3_value_type(call->argv[0]) != SQLITE_NULL;
  admin_init(call->ledger, has_names ? db_value_text(call->db, call->argv[0]) : NULL);
  sqlite3_result_text(call->context, "ok", -1, SQLITE_STATIC);
}

void sql_enroll_cancel(Call *call) {
  char code[ID_SIZE];
  if (call_read_id(call, 0, "lop", code)) {
    sqlite3_result_int64(call->context, admin_cancel_class(call->ledger, code));
  }
}

static void start_results(void *call) {
  Batch *results = &((Call *)call)->connection->last_batch;
  batch_free(results);
  batch_init(results, ((Call *)call)->ledger);
}

static void add_result(void *call, const char *code, const char *student, Outcome outcome) {
  batch_add_answer(&((Call *)call)->connection->last_batch, code, student, outcome);
}

void sql_enroll_merge(Call *call) {
  char old_code[ID_SIZE], new_code[ID_SIZE];
  Answer answer = {0};
  if (call_read_id(call, 0, "old", old_code) && call_read_id(call, 1, "new", new_code)) {
    admin_merge(call->ledger, old_code, new_code, &(MergeReport){start_results, add_result, call},
                &answer);
  }
  if (call->db->rc) {
    batch_free(&call->connection->last_batch);
    return;
  }
  call->connection->last_answer = answer;
  sqlite3_result_text(call->context, outcome_word(answer.outcome), -1, SQLITE_STATIC);
}

void sql_enroll_actor(Call *call) {
  char *actor = call->ledger->actor, name[ID_SIZE] = "";
  if (call->argc == 1) {
    if (sqlite3_value_type(call->argv[0]) != SQLITE_NULL && !call_read_id(call, 0, "name", name))
      return;
    id_copy(actor, name);
  }
  if (*actor) sqlite3_result_text(call->context, actor, -1, SQLITE_TRANSIENT);
}

void sql_enroll_sweep(Call *call) {
  sqlite3_result_int64(call->context, admin_sweep(call->ledger));
}

void sql_enroll_check(Call *call) {
  call_return_text(call, audit_check(call->ledger));
}

void sql_enroll_repair(Call *call) {
  sqlite3_result_int64(call->context, admin_repair(call->ledger));
}

void sql_enroll_config(Call *call) {
  char key[ID_SIZE];
  if (!call_read_id(call, 0, "key", key)) return;
  sqlite3_value *value = admin_config(call->ledger, key, call->argc == 2 ? call->argv[1] : NULL);
  if (value) sqlite3_result_value(call->context, value);
  sqlite3_value_free(value);
}

void sql_enroll_clock(Call *call) {
  Ledger *ledger = call->ledger;
  if (call->argc == 1) {
    i64 instant = 0;
    bool fixed = sqlite3_value_type(call->argv[0]) != SQLITE_NULL;
    if (fixed &&
        !call_accept(call, 0, "time", value_read_instant(call->db, call->argv[0], &instant))) {
      return;
    }
    ledger->clock_fixed = fixed;
    ledger->clock = instant;
    if (!fixed) return;
  }
  sqlite3_result_int64(call->context, ledger_now(ledger));
}
