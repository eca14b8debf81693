/* Keeping one waiter, whom the user's own schema rejects, from failing another student's call. */
#ifndef ENROLL_TRIAL_H
#define ENROLL_TRIAL_H

#include "store/place.h"

/* guard_run() for work that may promote waiters. The work may be run again, and must start afresh. */
PRIVATE bool engine_guard(Ledger *ledger, void (*work)(void *argument), void *argument);

/* Whether a waiter whom our rules accept must be passed over all the same. If so, that is recorded. */
PRIVATE bool trial_rejects(Draft *draft, Place *place);

#endif
