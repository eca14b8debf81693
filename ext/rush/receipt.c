/* enroll_receipt: how survivors learn whether the round of a dead or stopped leader committed. */
#include "rush/receipt.h"

#include "db/guard.h"
#include "db/sync.h"

#ifdef HAS_RUSH_QUEUE

/* A receipt is needed only until the next caller on its queue has read it. */
enum { RECEIPT_KEEP_SECONDS = 7 * 24 * 60 * 60 };

void receipt_write(Ledger *ledger, i64 queue_id, i64 round) {
  Db *db = &ledger->db;
  i64 now = ledger_now(ledger);
  const Param *params = PARAMS(as_integer(queue_id), as_integer(round), as_integer(now));
  if (db_write(db, "UPDATE main.enroll_receipt SET round = ?2, at = ?3 WHERE queue = ?1", params)) {
    return;
  }
  db_write(db, "DELETE FROM main.enroll_receipt WHERE at < ?1",
           PARAMS(as_integer(now - RECEIPT_KEEP_SECONDS)));
  db_write_exactly(db, 1, "enroll_receipt",
                   "INSERT INTO main.enroll_receipt(queue, round, at) VALUES(?1, ?2, ?3)", params);
}

typedef struct Doubt {
  Ledger *ledger;
  i64 queue_id;
  const Visit *visit;
  bool committed;
} Doubt;

static void read_receipt(Doubt *doubt) {
  doubt->committed =
      db_integer(&doubt->ledger->db, "SELECT round = ?2 FROM main.enroll_receipt WHERE queue = ?1",
                 PARAMS(as_integer(doubt->queue_id), as_integer(doubt->visit->round)));
}

/*
** A dead leader may have written its whole transaction to the WAL without publishing it, and
** recovery after a later crash would then apply it. Committing anything at all overwrites it.
*/
static void fence_round(void *argument) {
  Doubt *doubt = argument;
  /* If it ended while we waited for the lock, the receipt may be a later round's. */
  if (!queue_round_is_open(doubt->visit)) return;
  read_receipt(doubt);
  if (!doubt->committed) receipt_write(doubt->ledger, doubt->queue_id, -doubt->visit->round);
}

RoundEnd receipt_resolve(Ledger *ledger, i64 queue_id, const Visit *visit) {
  Doubt doubt = {ledger, queue_id, visit, false};
  read_receipt(&doubt);
  if (!doubt.committed) guard_run(&ledger->db, fence_round, &doubt);
  if (!doubt.committed) return ROUND_FAILED;
  /* Under synchronous=NORMAL the leader may have died between its commit and its sync. */
  SyncSettings unsynced = {SYNC_NORMAL, true};
  return sync_last_commit(ledger->db.handle, unsynced) ? ROUND_UNSYNCED : ROUND_COMMITTED;
}

#endif
