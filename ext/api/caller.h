/* Refuses a write that the statement around it would make unsafe or misleading. */
#ifndef ENROLL_CALLER_H
#define ENROLL_CALLER_H

#include "db/db.h"

struct Call;

/* True if the call is alone: its statement makes it once, and no other statement is open. */
PRIVATE bool caller_check_function(struct Call *call);

/* The running statement that writes a virtual table, from one of its rows to the next. */
typedef struct TableWrite {
  sqlite3_stmt *statement;
  int total_changes; /* of the connection, after the last row */
  bool first_row;
} TableWrite;

/* These two go around the writing of each row. */
PRIVATE void caller_begin_row(Db *db, TableWrite *write, const char *table);
PRIVATE void caller_end_row(Db *db, TableWrite *write);

/* Refuses `old.table` where old is attached: SQLite would ignore the name and use main's. */
PRIVATE void caller_check_schema_name(Db *db, const char *table);

#endif
