/* One call's way through the rush queue, from joining it to its answer. */
#ifndef ENROLL_WAITER_H
#define ENROLL_WAITER_H

#include "rush/rush.h"

/*
** Puts a call through the queue. False if it cannot queue, and must take the write lock itself.
** `previewed` says that a read has just shown that the request would not be refused.
*/
PRIVATE bool waiter_run(RushState *state, Ledger *ledger, const Request *request, Answer *answer,
                        bool previewed);

#endif
