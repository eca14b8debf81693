/* Each of these hands the connection's error to SQLite, with advice, and clears it. */
#ifndef ENROLL_FAULT_H
#define ENROLL_FAULT_H

#include "db/db.h"

PRIVATE void fault_to_function(Db *db, sqlite3_context *context, const char *name);

/* Returns the error's code, or SQLITE_OK if there was none. */
PRIVATE int fault_to_table(Db *db, sqlite3_vtab *table, const char *name);

#endif
