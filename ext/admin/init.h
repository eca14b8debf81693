/* enroll_init(). */
#ifndef ENROLL_INIT_H
#define ENROLL_INIT_H

#include "store/ledger.h"

/* names_json gives the user's own names for the two tables and their columns, or is NULL. */
PRIVATE void admin_init(Ledger *ledger, const char *names_json);

#endif
