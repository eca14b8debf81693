/* The ways in which a decision gets the write lock, or does without it. */
#ifndef ENROLL_LOCKING_H
#define ENROLL_LOCKING_H

#include "store/draft.h"

/* The answer it would get now. False if making the call would write something. */
PRIVATE bool engine_preview(Ledger *ledger, const Request *request, Answer *answer);

/* True if a read is enough to answer: the request is refused, and nothing is due to be written. */
PRIVATE bool engine_refuses_from_snapshot(Ledger *ledger, const Request *request, Answer *answer);
PRIVATE void engine_change_under_lock(Ledger *ledger, const Request *request, Answer *answer);

/* For a transaction that already has the lock, where a refusal needs no guard. */
PRIVATE void engine_change_holding_lock(Ledger *ledger, const Request *request, Answer *answer);

/* Runs work on a new draft under the guard, then settles and writes the draft. It may run again. */
PRIVATE void engine_transact(Ledger *ledger, void (*work)(Draft *, void *), void *argument);

#endif
