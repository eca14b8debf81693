/* enroll_check(). */
#ifndef ENROLL_CHECK_H
#define ENROLL_CHECK_H

#include "store/ledger.h"

/* The report, which the caller frees. */
PRIVATE char *audit_check(Ledger *ledger);

#endif
