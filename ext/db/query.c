/* Running the extension's own statements. */
#include "db/db.h"
#include "db/host.h"
#include "db/template.h"

#include <stdarg.h>

static int bind_param(sqlite3_stmt *statement, int index, const Param *param) {
  switch (param->type) {
  case SQLITE_TEXT:
    return sqlite3_bind_text(statement, index, param->data, -1, SQLITE_STATIC);
  case SQLITE_INTEGER:
    return sqlite3_bind_int64(statement, index, param->number);
  case SQLITE_BLOB:
    return sqlite3_bind_blob(statement, index, param->data, (int)param->number, SQLITE_STATIC);
  case PARAM_VALUE:
    return sqlite3_bind_value(statement, index, param->data);
  default:
    return sqlite3_bind_null(statement, index);
  }
}

bool db_step(Db *db, sqlite3_stmt *statement) {
  if (db->rc) return false;
  int rc = sqlite3_step(statement);
  return db_check(db, rc) && rc == SQLITE_ROW;
}

sqlite3_stmt *db_start(Db *db, sqlite3_stmt *statement, const Param *params) {
  if (!statement) return NULL;
  for (int i = 0; params && params[i].type; i++) {
    db_check(db, bind_param(statement, i + 1, &params[i]));
  }
  return db_next(db, statement);
}

sqlite3_stmt *db_query(Db *db, const char *sql, const Param *params) {
  return db_query_with(db, sql, NULL, params);
}

sqlite3_stmt *db_query_with(Db *db, const char *sql, const Word *words, const Param *params) {
  return db_start(db, cache_statement(db, sql, words), params);
}

sqlite3_stmt *db_next(Db *db, sqlite3_stmt *row) {
  if (db_step(db, row)) return row;
  db_done(db, row);
  return NULL;
}

void db_done(Db *db, sqlite3_stmt *row) {
  if (row) db_check(db, sqlite3_reset(row));
}

i64 db_integer(Db *db, const char *sql, const Param *params) {
  sqlite3_stmt *row = db_query(db, sql, params);
  i64 number = row ? sqlite3_column_int64(row, 0) : 0;
  db_done(db, row);
  return number;
}

void db_notice_interrupt(Db *db) {
  db_integer(db, "SELECT 0", NULL);
}

int db_write(Db *db, const char *sql, const Param *params) {
  /* PRAGMA count_changes makes a write return a row. */
  for (sqlite3_stmt *row = db_query(db, sql, params); row;) row = db_next(db, row);
  return db->rc ? 0 : sqlite3_changes(db->handle);
}

void db_write_exactly(Db *db, int rows, const char *table, const char *sql, const Param *params) {
  int changed = db_write(db, sql, params);
  if (changed < rows) {
    db_fail(db, SQLITE_CONSTRAINT_TRIGGER,
            "a trigger on %s skipped a write with RAISE(IGNORE) or removed its row, so nothing "
            "was changed",
            table);
  } else if (changed > rows) {
    db_fail(db, SQLITE_CONSTRAINT, "%s holds a row twice; see enroll_check()", table);
  }
}

sqlite3_stmt *db_prepare(Db *db, const char *format, ...) {
  if (db->rc) return NULL;
  va_list arguments;
  va_start(arguments, format);
  char *sql = sqlite3_vmprintf(format, arguments);
  va_end(arguments);
  sqlite3_stmt *statement = NULL;
  db_check(db, sql ? sqlite3_prepare_v2(db->handle, sql, -1, &statement, NULL) : SQLITE_NOMEM);
  if (sql && db->rc) host_explain_failure(db, sql);
  sqlite3_free(sql);
  return statement;
}

void db_run_script(Db *db, const char *script) {
  char *sql = template_expand(db, script, NULL);
  if (sql && !db_check(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL)))
    host_explain_failure(db, sql);
  sqlite3_free(sql);
}

/* Asking the file first spares a connection that has no temp database from getting one. */
bool db_has_temp(Db *db) {
  sqlite3_file *file = NULL;
  return sqlite3_file_control(db->handle, "temp", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK;
}

bool db_has_attached(Db *db) {
  bool attached = true; /* if an authorizer hides the list */
  sqlite3_stmt *row = db_prepare(db, "PRAGMA database_list");
  while (db_step(db, row)) attached = sqlite3_column_int(row, 0) > 1;
  sqlite3_finalize(row);
  return attached;
}

bool db_has_column(Db *db, const char *table, const char *column) {
  if (db->rc) return false;
  int rc = sqlite3_table_column_metadata(db->handle, "main", table, column, NULL, NULL, NULL, NULL,
                                         NULL);
  return rc != SQLITE_ERROR && db_check(db, rc);
}

bool db_breaks_deferred_key(Db *db) {
  int broken = 0, unused = 0;
  db_check(db, sqlite3_db_status(db->handle, SQLITE_DBSTATUS_DEFERRED_FKS, &broken, &unused, 0));
  return broken;
}
