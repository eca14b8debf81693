/*
** The guard statement.
**
** A function's inner statements are not atomic together, and a SAVEPOINT cannot make them so:
** ROLLBACK TO is itself a statement, and fails after an interrupt or when memory runs out. So the
** work runs inside the xUpdate of a private virtual table. To SQLite it is then part of one INSERT,
** which it knows how to undo after any fault. That INSERT also takes the write lock before any
*read.
*/
#include "db/guard.h"
#include "db/vtab.h"

typedef struct Guarded {
  void (*work)(void *argument);
  void *argument;
} Guarded;

static int guard_connect(sqlite3 *handle, void *db, int argc, const char *const *argv,
                         sqlite3_vtab **table, char **error) {
  (void)handle, (void)argc, (void)argv, (void)error;
  return vtab_connect(db, "CREATE TABLE x(enroll_guarded_work)", SQLITE_VTAB_DIRECTONLY, table);
}

static int guard_update(sqlite3_vtab *table, int argc, sqlite3_value **argv, i64 *rowid) {
  (void)argc, (void)argv, (void)rowid;
  Db *db = ((Vtab *)table)->db;
  const Guarded *guarded = db->guarded;
  if (!guarded) return SQLITE_READONLY;
  db->guarded = NULL;
  guarded->work(guarded->argument);
  /* SQLite would take SQLITE_BUSY for a pause, and the real code is kept in db->rc. */
  return (db->rc & 0xff) == SQLITE_BUSY ? SQLITE_ERROR : db->rc & 0xff;
}

/* Without SQLITE_VTAB_CONSTRAINT_SUPPORT, which would let a failure keep the earlier writes. */
const sqlite3_module *guard_module(void) {
  static const sqlite3_module module = {
      .xConnect = guard_connect,
      .xBestIndex = vtab_refuse_reading,
      .xDisconnect = vtab_disconnect,
      .xUpdate = guard_update,
  };
  return &module;
}

bool guard_journal_mode_is(Db *db, const char *mode) {
  sqlite3_stmt *row = db_query(db, "PRAGMA main.journal_mode", NULL);
  bool same = row && sqlite3_stricmp(db_text(db, row, 0), mode) == 0;
  db_done(db, row);
  return same;
}

/* A pragma is compiled at every use, so ask it only when no open journal or WAL answers for it. */
static bool has_journal(Db *db) {
  sqlite3_file *journal = NULL;
  db_check(db, sqlite3_file_control(db->handle, NULL, SQLITE_FCNTL_JOURNAL_POINTER, &journal));
  return (journal && journal->pMethods) || !guard_journal_mode_is(db, "off");
}

void guard_require_writable(Db *db) {
  if (sqlite3_db_readonly(db->handle, "main") == 1) {
    db_fail(db, SQLITE_READONLY, "attempt to write a readonly database");
  }
  guard_prepare_dqlite(db);
}

void guard_run(Db *db, void (*work)(void *argument), void *argument) {
  guard_prepare_dqlite(db);
  if (!db->rc && !has_journal(db)) {
    db_fail(db, SQLITE_ERROR,
            "journal_mode=OFF cannot roll back, so a fault could lose a seat; use another mode");
  }
  Guarded guarded = {work, argument};
  i64 callers_rowid = sqlite3_last_insert_rowid(db->handle);
  db->guarded = &guarded;
  /* SELECT, because a one-row VALUES opens no statement journal. The column's name keeps a user's
  ** table called enroll_guard from taking the row. */
  db_write(db, "INSERT INTO main.enroll_guard(enroll_guarded_work) SELECT 1", NULL);
  if (db->guarded) {
    db->guarded = NULL;
    if (db->rc == SQLITE_ERROR && db->message && strstr(db->message, "enroll_guard")) {
      db_clear_error(db);
    }
    db_fail(db, SQLITE_ERROR, "the name enroll_guard is the extension's; rename that table");
  }
  sqlite3_set_last_insert_rowid(db->handle, callers_rowid);
}
