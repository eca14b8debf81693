/* Bringing a database to the current format. All of it needs the guard. */
#ifndef ENROLL_INSTALL_H
#define ENROLL_INSTALL_H

#include "store/schema.h"

/* The tables and views of the user's that hide our virtual tables. */
#define HIDING_TABLES(schema)                                                                      \
  "SELECT name FROM " schema ".sqlite_master WHERE type IN ('table', 'view')"                      \
  " AND lower(name) IN ('seats', 'enroll_results', 'enroll_roster')"

/* Creates the user's two tables if they are missing, under these names. names_json may be NULL. */
PRIVATE void install_tables(Schema *schema, const char *names_json);

/* Migrates an older format, creates whatever of ours is missing, and adopts new classes. */
PRIVATE void install_ledger(Schema *schema);

/* Fails unless enroll_state.format is what the tables show. */
PRIVATE void install_require_format(const Schema *schema, i64 format);

#endif
