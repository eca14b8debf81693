/* Chooses how a call that changes seats gets the lock, or does without it. */
#include "store/draft.h"

#include "db/guard.h"

typedef struct LockedChange {
  Ledger *ledger;
  const Request *request;
  Answer *answer;
} LockedChange;

static void open_for(Draft *draft, Ledger *ledger, const Request *request) {
  draft_open(draft, ledger, request->codes[0], request->student);
}

bool ledger_preview(Ledger *ledger, const Request *request, Answer *answer) {
  Draft draft;
  open_for(&draft, ledger, request);
  engine_decide(&draft, request, answer);
  bool writes_nothing = !draft_has_changes(&draft);
  draft_close(&draft);
  return writes_nothing;
}

static void decide_and_write(void *argument) {
  const LockedChange *change = argument;
  Draft draft;
  open_for(&draft, change->ledger, change->request);
  engine_serve_or_fail(&draft, change->request, change->answer);
  draft_write(&draft);
  draft_close(&draft);
}

void ledger_change_under_lock(Ledger *ledger, const Request *request, Answer *answer) {
  guard_run(&ledger->db, decide_and_write, &(LockedChange){ledger, request, answer});
}

static void write_only(void *draft) {
  draft_write(draft);
}

/* The caller's transaction has the lock, so only writing needs the guard. */
static void change_holding_lock(Ledger *ledger, const Request *request, Answer *answer) {
  Draft draft;
  open_for(&draft, ledger, request);
  engine_decide(&draft, request, answer);
  if (draft_has_changes(&draft)) guard_run(&ledger->db, write_only, &draft);
  draft_close(&draft);
}

bool ledger_refuses_from_snapshot(Ledger *ledger, const Request *request, Answer *answer) {
  return !request->id && ledger_preview(ledger, request, answer) &&
         outcome_is_refusal(answer->outcome) && !ledger->db.rc;
}

void ledger_change(Ledger *ledger, const Request *request, Answer *answer) {
  Db *db = &ledger->db;
  int held = sqlite3_txn_state(db->handle, "main");
  if (held == SQLITE_TXN_WRITE && !request->id) {
    change_holding_lock(ledger, request, answer);
    return;
  }
  guard_require_writable(db);
  /* An older snapshot, held by a cursor or a BEGIN, could refuse a seat that is now free. */
  if (held == SQLITE_TXN_NONE && sqlite3_get_autocommit(db->handle)) {
    bool looks_first = !(ledger->rushing.on && ledger->rushing.expects_success);
    if (looks_first && ledger_refuses_from_snapshot(ledger, request, answer)) return;
    if (ledger_change_in_rush(ledger, request, answer, looks_first)) return;
    if (!looks_first && ledger_refuses_from_snapshot(ledger, request, answer)) return;
  }
  ledger_change_under_lock(ledger, request, answer);
}

bool ledger_has_waiters(Ledger *ledger) {
  Draft draft;
  draft_open(&draft, ledger, NULL, NULL);
  bool has_waiters =
      draft.has_claims &&
      db_integer(draft.db, "SELECT 1 FROM main.enroll_claim WHERE ticket IS NOT NULL", NULL);
  draft_close(&draft);
  return has_waiters;
}

i64 ledger_count_position(Ledger *ledger, const Answer *answer) {
  static const char sql[] = "SELECT count(*) * (max(ticket) = ?2) FROM main.enroll_claim"
                            " WHERE lop = ?1 AND ticket <= ?2";
  if (!answer->ticket) return answer->position;
  return db_integer(&ledger->db, sql, PARAMS(as_text(answer->lop), as_integer(answer->ticket)));
}
