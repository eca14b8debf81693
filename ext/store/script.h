/* The SQL that creates our part of the schema, and how a database differs from it. */
#ifndef ENROLL_SCRIPT_H
#define ENROLL_SCRIPT_H

#include "store/schema.h"

/* Both are for the caller to free. The first creates whichever of the user's tables is missing. */
PRIVATE char *script_of_tables(Db *db);
PRIVATE char *script_of_ledger(Db *db);

/* type is that of the different object which has the name, or NULL if there is none. */
typedef void ScriptVisitor(void *argument, const char *name, const char *type);

/* Visits each object of script_of_ledger() that is not there as written, spaces and comments aside. */
PRIVATE void script_compare(Db *db, ScriptVisitor *visit, void *argument);

#endif
