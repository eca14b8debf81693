/* Turns the connection's first error into one that says whose it is and what to do. */
#include "api/fault.h"

static const char *advice_on_busy(Db *db, int rc) {
  /* SQLite does not wait for the write lock while the connection holds a read lock. */
  if (rc == SQLITE_BUSY_SNAPSHOT || sqlite3_txn_state(db->handle, "main") == SQLITE_TXN_READ) {
    return "; nothing was changed. This connection had already begun to read, so it could not wait: "
           "start again with BEGIN IMMEDIATE, or use enroll_batch() for many rows";
  }
  bool has_timeout = db_integer(db, "PRAGMA busy_timeout", NULL) > 0 || db->rc;
  db_clear_error(db);
  return has_timeout ? "; nothing was changed. Another connection held the lock past the busy "
                       "timeout: try again"
                     : "; nothing was changed. This connection has no busy timeout: set one, as in "
                       "PRAGMA busy_timeout = 5000";
}

static const char *advice_on(Db *db, int rc) {
  switch (rc & 0xff) {
  case SQLITE_BUSY:
    return advice_on_busy(db, rc);
  case SQLITE_READONLY:
    return "; open the file for writing, with PRAGMA query_only off";
  case SQLITE_FULL:
    return "; make room and try again";
  case SQLITE_IOERR:
    return "; check the disk, then send the call again with the same request id";
  default:
    return "";
  }
}

/* Returns the message, or NULL if there is no memory for one. */
static char *take_fault(Db *db, const char *name) {
  int rc = db->rc;
  char *cause = db->message;
  db->message = NULL;
  db_clear_error(db);
  char *message =
      sqlite3_mprintf("%s: %s%s", name, cause ? cause : sqlite3_errstr(rc), advice_on(db, rc));
  sqlite3_free(cause);
  return message;
}

void fault_to_function(Db *db, sqlite3_context *context, const char *name) {
  int rc = db->rc;
  char *message = take_fault(db, name);
  if (message) sqlite3_result_error(context, message, -1);
  sqlite3_result_error_code(context, rc);
  sqlite3_free(message);
}

int fault_to_table(Db *db, sqlite3_vtab *table, const char *name) {
  int rc = db->rc;
  if (rc) {
    sqlite3_free(table->zErrMsg);
    table->zErrMsg = take_fault(db, name);
  }
  return rc;
}
