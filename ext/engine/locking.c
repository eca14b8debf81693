/* The ways in which a decision gets the write lock, or does without it. */
#include "engine/locking.h"

#include "db/guard.h"
#include "engine/engine.h"
#include "engine/serve.h"
#include "engine/settle.h"

typedef struct LockedChange {
  Ledger *ledger;
  const Request *request;
  Answer *answer;
} LockedChange;

static void open_for(Draft *draft, Ledger *ledger, const Request *request) {
  draft_open(draft, ledger, request->codes[0], request->student);
}

bool engine_preview(Ledger *ledger, const Request *request, Answer *answer) {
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

void engine_change_under_lock(Ledger *ledger, const Request *request, Answer *answer) {
  guard_run(&ledger->db, decide_and_write, &(LockedChange){ledger, request, answer});
}

static void write_only(void *draft) {
  draft_write(draft);
}

void engine_change_holding_lock(Ledger *ledger, const Request *request, Answer *answer) {
  Draft draft;
  open_for(&draft, ledger, request);
  engine_decide(&draft, request, answer);
  if (draft_has_changes(&draft)) guard_run(&ledger->db, write_only, &draft);
  draft_close(&draft);
}

bool engine_refuses_from_snapshot(Ledger *ledger, const Request *request, Answer *answer) {
  return !request->cause.request_id && engine_preview(ledger, request, answer) &&
         outcome_is_refusal(answer->outcome) && !ledger->db.rc;
}

i64 ledger_count_position(Ledger *ledger, const Answer *answer) {
  static const char sql[] = "SELECT count(*) * (max(ticket) = ?2) FROM main.enroll_claim"
                            " WHERE lop = ?1 AND ticket <= ?2";
  if (!answer->ticket) return answer->position;
  return db_integer(&ledger->db, sql, PARAMS(as_text(answer->lop), as_integer(answer->ticket)));
}

typedef struct Transaction {
  Ledger *ledger;
  void (*work)(Draft *, void *);
  void *argument;
} Transaction;

static void run_transaction(void *argument) {
  const Transaction *transaction = argument;
  Draft draft;
  draft_open(&draft, transaction->ledger, NULL, NULL);
  if (!draft.db->rc) transaction->work(&draft, transaction->argument);
  settle_now(&draft);
  draft_write(&draft);
  draft_close(&draft);
}

void engine_transact(Ledger *ledger, void (*work)(Draft *, void *), void *argument) {
  guard_run(&ledger->db, run_transaction, &(Transaction){ledger, work, argument});
}
