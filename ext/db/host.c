/* Checks on the SQLite that we are loaded into. */
#include "db/host.h"

#include "db/token.h"

/* For sqlite3_txn_state(). */
enum { OLDEST_SQLITE_VERSION = 3034000 };

/* SQLITE_DBCONFIG_ENABLE_COMMENTS, which headers before 3.49 lack. */
enum { DBCONFIG_COMMENTS = 1022 };

#define TOO_OLD "enroll needs SQLite 3.34.0 or later; this is %s"

bool host_adopt(const sqlite3_api_routines *api, char **error) {
#ifdef SQLITE_CORE
  (void)api;
  if (sqlite3_libversion_number() >= OLDEST_SQLITE_VERSION) return true;
  if (error) *error = sqlite3_mprintf(TOO_OLD, sqlite3_libversion());
#else
  /* Every sqlite3_…() of ours goes through the one sqlite3_api, so until it is set, ask `api`. */
  if (api->libversion_number() < OLDEST_SQLITE_VERSION) {
    if (error) *error = api->mprintf(TOO_OLD, api->libversion());
    return false;
  }
  /* Written only once, since other threads may be reading it. */
  if (!sqlite3_api) sqlite3_api = api;
  if (sqlite3_api->libversion == api->libversion) return true;
  if (error) {
    *error = api->mprintf("enroll is already loaded into another copy of SQLite in this process; "
                          "use one SQLite library throughout");
  }
#endif
  return false;
}

/* An SQLite that does not know the option cannot switch it off. */
static bool is_switched_off(Db *db, int option) {
  int on = 1;
  return sqlite3_db_config(db->handle, option, -1, &on) == SQLITE_OK && !on;
}

void host_require_triggers(Db *db) {
  if (!is_switched_off(db, SQLITE_DBCONFIG_ENABLE_TRIGGER)) return;
  db_fail(db, SQLITE_ERROR,
          "triggers are switched off on this connection, and the enroll_* tables need theirs; "
          "switch on SQLITE_DBCONFIG_ENABLE_TRIGGER");
}

/* An ignored pragma compiles, but to a statement without columns. */
void host_require_pragma(Db *db, const char *name) {
  sqlite3_stmt *pragma = db_prepare(db, "PRAGMA %s", name);
  if (!sqlite3_column_count(pragma)) {
    db_fail(db, SQLITE_AUTH, "this connection's authorizer ignores PRAGMA %s; allow it", name);
  }
  sqlite3_finalize(pragma);
}

static bool calls_json(const char *sql) {
  for (Token token = {.rest = sql}; token_next(&token);) {
    if (token_is_call(&token) && !sqlite3_strnicmp(token.start, "json", 4)) return true;
  }
  return false;
}

static bool lacks_json(Db *db) {
  sqlite3_stmt *probe = NULL;
  int rc = sqlite3_prepare_v2(db->handle, "SELECT json_valid(0)", -1, &probe, NULL);
  sqlite3_finalize(probe);
  return rc == SQLITE_ERROR;
}

void host_explain_failure(Db *db, const char *sql) {
  Token first = token_after((Token){.rest = sql});
  if (db->rc == SQLITE_AUTH && token_is(&first, "PRAGMA")) {
    db_explain(db, "; this connection's authorizer must allow %s", sql);
  }
  if (db->rc != SQLITE_ERROR) return;
  if (strstr(sql, "--") && is_switched_off(db, DBCONFIG_COMMENTS)) {
    db_explain(db, "; comments are switched off on this connection, so switch on "
                   "SQLITE_DBCONFIG_ENABLE_COMMENTS");
  } else if (calls_json(sql) && lacks_json(db)) {
    db_explain(db, "; this needs SQLite's JSON functions, which are built in from 3.38, and "
                   "before that with SQLITE_ENABLE_JSON1");
  } else if (is_switched_off(db, SQLITE_DBCONFIG_ENABLE_VIEW)) {
    db_explain(db, "; views are switched off on this connection, so switch on "
                   "SQLITE_DBCONFIG_ENABLE_VIEW");
  }
}

i64 host_read_pragma(Db *db, const char *sql, i64 unknown) {
  if (db->rc) return unknown;
  sqlite3_stmt *row = db_query(db, sql, NULL);
  i64 value = row ? sqlite3_column_int64(row, 0) : unknown;
  db_done(db, row);
  if (db->rc == SQLITE_AUTH) db_clear_error(db);
  return value;
}
