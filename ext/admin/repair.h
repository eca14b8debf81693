/* enroll_repair(). */
#ifndef ENROLL_REPAIR_H
#define ENROLL_REPAIR_H

#include "store/ledger.h"

/* Returns how many classes were mended. */
PRIVATE i64 admin_repair(Ledger *ledger);

#endif
