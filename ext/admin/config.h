/* enroll_config(). */
#ifndef ENROLL_CONFIG_H
#define ENROLL_CONFIG_H

#include "store/ledger.h"

/* Sets the key if value is not NULL. Returns its value, which the caller frees. */
PRIVATE sqlite3_value *admin_config(Ledger *ledger, const char *key, sqlite3_value *value);

#endif
