/* enroll_sweep(). */
#ifndef ENROLL_SWEEP_H
#define ENROLL_SWEEP_H

#include "store/ledger.h"

/* Returns how many holds expired and waiters were promoted. */
PRIVATE i64 admin_sweep(Ledger *ledger);

#endif
