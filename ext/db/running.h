/* The statements that a connection has started and not yet finished. */
#ifndef ENROLL_RUNNING_H
#define ENROLL_RUNNING_H

#include "db/db.h"

/* Start from NULL. An open blob is such a statement too, and its sqlite3_sql() is NULL. */
static inline sqlite3_stmt *running_next(Db *db, sqlite3_stmt *statement) {
  do {
    statement = sqlite3_next_stmt(db->handle, statement);
  } while (statement && !sqlite3_stmt_busy(statement));
  return statement;
}

#endif
