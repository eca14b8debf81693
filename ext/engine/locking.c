/* The ways in which a decision gets the write lock, or does without it. */
#include "engine/locking.h"

#include "db/guard.h"
#include "engine/engine.h"
#include "engine/serve.h"
#include "engine/settle.h"
#include "engine/trial.h"
#include "engine/wishes.h"

typedef struct LockedChange {
  Ledger *ledger;
  const Request *request;
  Answer *answer;
} LockedChange;

bool engine_preview(Ledger *ledger, const Request *request, Answer *answer) {
  Draft draft;
  draft_open(&draft, ledger, request->codes[0], request->student);
  engine_decide(&draft, request, answer);
  wishes_require_term(draft.db, answer);
  bool writes_nothing = !draft_has_changes(&draft) && !draft.needs_guard;
  draft_close(&draft);
  return writes_nothing;
}

static void decide_and_write(void *argument) {
  const LockedChange *change = argument;
  Draft draft;
  draft_open_guarded(&draft, change->ledger, change->request->codes[0], change->request->student);
  engine_serve_or_fail(&draft, change->request, change->answer);
  draft_write(&draft);
  draft_close(&draft);
}

void engine_change_under_lock(Ledger *ledger, const Request *request, Answer *answer) {
  engine_guard(ledger, decide_and_write, &(LockedChange){ledger, request, answer});
}

static void write_only(void *draft) {
  draft_write(draft);
}

void engine_change_holding_lock(Ledger *ledger, const Request *request, Answer *answer) {
  Draft draft;
  draft_open(&draft, ledger, request->codes[0], request->student);
  engine_decide(&draft, request, answer);
  wishes_require_term(draft.db, answer);
  /* A promotion may be rejected, and then the call must be run again. */
  bool starts_over =
      draft.needs_guard || draft.promoted || (ledger->schema.outdated && draft_has_changes(&draft));
  if (!starts_over && draft_has_changes(&draft)) guard_run(&ledger->db, write_only, &draft);
  draft_close(&draft);
  if (starts_over) engine_change_under_lock(ledger, request, answer);
}

bool engine_refuses_from_snapshot(Ledger *ledger, const Request *request, Answer *answer) {
  return !request->cause.request_id && engine_preview(ledger, request, answer) &&
         outcome_is_refusal(answer->outcome) && !ledger->db.rc;
}

typedef struct Transaction {
  Ledger *ledger;
  void (*work)(Draft *, void *);
  void *argument;
} Transaction;

static void run_transaction(void *argument) {
  const Transaction *transaction = argument;
  Draft draft;
  draft_open_guarded(&draft, transaction->ledger, NULL, NULL);
  if (!draft.db->rc) transaction->work(&draft, transaction->argument);
  settle_now(&draft);
  draft_write(&draft);
  draft_close(&draft);
}

void engine_transact(Ledger *ledger, void (*work)(Draft *, void *), void *argument) {
  engine_guard(ledger, run_transaction, &(Transaction){ledger, work, argument});
}
