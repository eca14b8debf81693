/* A few questions about the text of a statement that SQLite has already accepted. */
#ifndef ENROLL_SQL_TEXT_H
#define ENROLL_SQL_TEXT_H

#include "db/db.h"

/* Steps past the next name that is written as name.table. False at the end. */
PRIVATE bool sql_next_qualifier(const char **sql, const char *table, char *name, int size);

/* Whether it is no more than SELECT function(…). Quick, and false of unusual spellings. */
PRIVATE bool sql_is_lone_call(const char *sql, const char *function);

/* Whether it is an INSERT, UPDATE or DELETE whose own target is this table. */
PRIVATE bool sql_writes_to(const char *sql, const char *table);

/* Whether it is an UPDATE … FROM. */
PRIVATE bool sql_updates_from(const char *sql);

/* Whether an UPDATE sets this column. */
PRIVATE bool sql_assigns(const char *sql, const char *column);

#endif
