/* The record, inside a round's own transaction, that the round committed. */
#ifndef ENROLL_RECEIPT_H
#define ENROLL_RECEIPT_H

#include "rush/queue.h"
#include "store/ledger.h"

PRIVATE void receipt_write(Ledger *ledger, i64 queue_id, i64 round);

/* How visit->round ended. If it has not committed, it now never will. May need the write lock. */
PRIVATE RoundEnd receipt_resolve(Ledger *ledger, i64 queue_id, const Visit *visit);

#endif
