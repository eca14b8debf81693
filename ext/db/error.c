/* The connection's first error, and the SQLite calls whose failure is easy to miss. */
#include "db/db.h"

#include <stdarg.h>

void db_fail(Db *db, int rc, const char *format, ...) {
  if (db->rc) return;
  va_list arguments;
  va_start(arguments, format);
  db->message = sqlite3_vmprintf(format, arguments);
  va_end(arguments);
  /* Handed SQLITE_SCHEMA, SQLite would run the caller's statement again. */
  db->rc = rc == SQLITE_SCHEMA ? SQLITE_ERROR : rc;
}

void db_fail_memory(Db *db) {
  if (!db->rc) db->rc = SQLITE_NOMEM;
}

void db_explain(Db *db, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *more = sqlite3_vmprintf(format, arguments);
  va_end(arguments);
  char *cause = db->message;
  db->message = sqlite3_mprintf("%s%z", cause ? cause : sqlite3_errstr(db->rc), more);
  sqlite3_free(cause);
}

bool db_check(Db *db, int rc) {
  if (rc != SQLITE_OK && rc != SQLITE_ROW && rc != SQLITE_DONE) {
    int extended = sqlite3_extended_errcode(db->handle);
    if ((extended & 0xff) == (rc & 0xff)) {
      db_fail(db, extended, "%s", sqlite3_errmsg(db->handle));
    } else {
      db_fail(db, rc, "%s", sqlite3_errstr(rc));
    }
  }
  return !db->rc;
}

void db_clear_error(Db *db) {
  sqlite3_free(db_take_error(db));
}

char *db_take_error(Db *db) {
  char *message = db->message;
  db->message = NULL;
  db->rc = SQLITE_OK;
  return message;
}

sqlite3_vfs *db_vfs(Db *db) {
  sqlite3_vfs *vfs = NULL;
  db_check(db, sqlite3_file_control(db->handle, NULL, SQLITE_FCNTL_VFS_POINTER, &vfs));
  return vfs;
}

char *db_finish_string(Db *db, sqlite3_str *string) {
  db_check(db, sqlite3_str_errcode(string));
  char *text = sqlite3_str_finish(string);
  if (db->rc) {
    sqlite3_free(text);
    return NULL;
  }
  if (!text) text = sqlite3_mprintf("");
  if (!text) db_fail_memory(db);
  return text;
}

const char *db_value_text(Db *db, sqlite3_value *value) {
  if (sqlite3_value_type(value) == SQLITE_NULL) return NULL;
  const char *text = (const char *)sqlite3_value_text(value);
  if (!text) db_fail_memory(db);
  return text;
}

/* We run inside a call that holds the connection's mutex, so the column's value is protected. */
const char *db_text(Db *db, sqlite3_stmt *row, int column) {
  return db_value_text(db, sqlite3_column_value(row, column));
}
