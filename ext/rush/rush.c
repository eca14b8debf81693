/* Chooses how a call that changes seats gets the lock, or does without it. */
#include "rush/rush.h"

#include "db/guard.h"
#include "engine/locking.h"
#include "rush/segment.h"
#include "rush/waiter.h"

#ifndef HAS_RUSH_QUEUE

bool waiter_run(RushState *state, Ledger *ledger, const Request *request, Answer *answer,
                bool previewed) {
  (void)state, (void)ledger, (void)request, (void)answer, (void)previewed;
  return false;
}

void segment_close(Segment *segment) {
  (void)segment;
}

#endif

void rush_route(RushState *state, Ledger *ledger, const Request *request, Answer *answer,
                bool may_queue) {
  Db *db = &ledger->db;
  int held = sqlite3_txn_state(db->handle, "main");
  if (held == SQLITE_TXN_WRITE && !request->cause.request_id) {
    engine_change_holding_lock(ledger, request, answer);
    return;
  }
  guard_require_writable(db);
  /* An older snapshot, held by a cursor or a BEGIN, could refuse a seat that is now free. */
  if (held == SQLITE_TXN_NONE && sqlite3_get_autocommit(db->handle)) {
    /* A preview takes a read lock, which a call that will queue anyway can do without. */
    bool previews_first = !(ledger->rush_setting && state->expects_success);
    if (previews_first && preview_refuses(&state->isolation, ledger, request, answer)) return;
    if (may_queue && waiter_run(state, ledger, request, answer, previews_first)) return;
    if (!previews_first && preview_refuses(&state->isolation, ledger, request, answer)) return;
  }
  engine_change_under_lock(ledger, request, answer);
}

void rush_close(RushState *state) {
  segment_close(state->segment);
}
