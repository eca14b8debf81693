/* The scripts of sql/schema/, and how a database differs from them. */
#ifndef ENROLL_SCRIPT_H
#define ENROLL_SCRIPT_H

#include "store/schema.h"

/* Creates lop and dangky if they are missing. */
PRIVATE void script_create_base(Schema *schema);

/* Creates whatever else is missing. */
PRIVATE void script_create_ledger(Db *db);

/* type is that of the different object which has the name, or NULL if there is none. */
typedef void ScriptVisitor(void *argument, const char *name, const char *type);

/* Visits each object of script_create_ledger() that is not there as written. */
PRIVATE void script_compare(Db *db, ScriptVisitor *visit, void *argument);

#endif
