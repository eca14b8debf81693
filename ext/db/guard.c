/*
** The guard statement.
**
** A function's inner statements are not atomic together, and a SAVEPOINT cannot make them so:
** ROLLBACK TO is itself a statement, and fails after an interrupt or when memory runs out. So the
** work runs inside the xUpdate of a private virtual table. To SQLite it is then part of one INSERT,
** which it knows how to undo after any fault. That INSERT also takes the write lock before any
** read.
**
** SQLite calls a table's xCommit after each commit that wrote to the table, before the committing
** statement returns. That is where our changes are synced, so the connection's other commits cost
** what they did before.
*/
#include "db/guard.h"
#include "db/host.h"
#include "db/sync.h"
#include "db/vtab.h"

typedef struct GuardTable {
  Vtab vtab;
  bool must_sync;    /* the open transaction holds work of ours */
  SyncSettings sync; /* read once, since SQLite lets no transaction change them */
  int sync_rc;       /* how the last commit's sync went */
} GuardTable;

typedef struct Guarded {
  void (*work)(void *argument);
  void *argument;
  const GuardTable *table; /* NULL until the work starts */
} Guarded;

static int guard_connect(sqlite3 *handle, void *db, int argc, const char *const *argv,
                         sqlite3_vtab **table, char **error) {
  (void)argc, (void)argv, (void)error;
  GuardTable *guard = sqlite3_malloc(sizeof *guard);
  if (!guard) return SQLITE_NOMEM;
  *guard = (GuardTable){.vtab.db = db};
  int rc = sqlite3_declare_vtab(handle, "CREATE TABLE x(enroll_guarded_work)");
  if (rc == SQLITE_OK) rc = sqlite3_vtab_config(handle, SQLITE_VTAB_DIRECTONLY);
  if (rc == SQLITE_OK) {
    *table = &guard->vtab.base;
  } else {
    sqlite3_free(guard);
  }
  return rc;
}

static int guard_begin(sqlite3_vtab *table) {
  GuardTable *guard = (GuardTable *)table;
  guard->must_sync = false;
  guard->sync_rc = SQLITE_OK;
  return SQLITE_OK;
}

static int guard_update(sqlite3_vtab *table, int argc, sqlite3_value **argv, i64 *rowid) {
  (void)argc, (void)argv, (void)rowid;
  GuardTable *guard = (GuardTable *)table;
  Db *db = guard->vtab.db;
  Guarded *guarded = db->guarded;
  if (!guarded) return SQLITE_READONLY;
  db->guarded = NULL;
  guarded->table = guard;
  guarded->work(guarded->argument);
  /* Even if the work wrote nothing: it may repeat an answer whose writer died before syncing. */
  if (!guard->must_sync && !db->skips_sync) {
    guard->sync = sync_read_settings(db);
    guard->must_sync = !db->rc;
  }
  /* Only after a failed constraint does SQLite tell us that undoing the work failed too. */
  if (db->rc == SQLITE_ABORT) return SQLITE_CONSTRAINT;
  /* SQLite would take SQLITE_BUSY for a pause, and the real code is kept in db->rc. */
  return (db->rc & 0xff) == SQLITE_BUSY ? SQLITE_ERROR : db->rc & 0xff;
}

/* SQLite ignores the result, so after the caller's own COMMIT only the error log can tell. */
static int guard_commit(sqlite3_vtab *table) {
  GuardTable *guard = (GuardTable *)table;
  if (guard->must_sync) guard->sync_rc = sync_last_commit(guard->vtab.db->handle, guard->sync);
  if (guard->sync_rc) sqlite3_log(guard->sync_rc, "enroll: a commit could not be synced");
  return guard->sync_rc;
}

/* Without SQLITE_VTAB_CONSTRAINT_SUPPORT, which would let a failure keep the earlier writes. */
const sqlite3_module *guard_module(void) {
  static const sqlite3_module module = {
      .xConnect = guard_connect,
      .xBestIndex = vtab_refuse_reading,
      .xDisconnect = vtab_disconnect,
      .xUpdate = guard_update,
      .xBegin = guard_begin,
      .xCommit = guard_commit,
  };
  return &module;
}

bool guard_journal_mode_is(Db *db, const char *mode) {
  sqlite3_stmt *row = db_query(db, "PRAGMA main.journal_mode", NULL);
  if (!row) host_require_pragma(db, "journal_mode");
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

/*
** The INSERT never reached our table. Either a user's table has its name, or SQLite gave up while
** compiling it, which it reports as a plain error even after an interrupt. An interrupt lasts until
** the caller's statement ends, so it also stops the query here.
*/
static void explain_missed_guard(Db *db) {
  if (db->rc && db->rc != SQLITE_ERROR) return;
  char *cause = db->message;
  db->message = NULL;
  db_clear_error(db);
  if (db_integer(db,
                 "SELECT 1 FROM main.sqlite_master"
                 " WHERE type IN ('table', 'view') AND name = 'enroll_guard' COLLATE NOCASE",
                 NULL)) {
    db_fail(db, SQLITE_ERROR, "the name enroll_guard is the extension's; rename that table");
  }
  db_fail(db, SQLITE_ERROR, "%s", cause ? cause : "the write to enroll_guard did not run");
  sqlite3_free(cause);
}

void guard_fail_unsynced(Db *db) {
  db_fail(db, SQLITE_IOERR_FSYNC,
          "the call was applied, but could not be synced, so a power cut may undo it");
}

/* Callers recover from these two errors, which they must not do if the undoing itself failed. */
static void prefer_failure_to_undo(Db *db) {
  int rc = sqlite3_extended_errcode(db->handle), kind = rc & 0xff;
  if (db->rc != SQLITE_ABORT && (db->rc & 0xff) != SQLITE_CONSTRAINT) return;
  if (kind == SQLITE_OK || kind == SQLITE_CONSTRAINT) return;
  db_clear_error(db);
  db_fail(db, rc, "%s", sqlite3_errstr(rc));
}

bool guard_run(Db *db, void (*work)(void *argument), void *argument) {
  guard_prepare_dqlite(db);
  if (!db->rc && !has_journal(db)) {
    db_fail(db, SQLITE_ERROR,
            "journal_mode=OFF cannot roll back, so a fault could lose a seat; use another mode");
  }
  if (db->rc) return false;
  Guarded guarded = {work, argument, NULL};
  i64 callers_rowid = sqlite3_last_insert_rowid(db->handle);
  db->guarded = &guarded;
  /* SELECT, because a one-row VALUES opens no statement journal. The column's name keeps a user's
  ** table called enroll_guard from taking the row. */
  db_write(db, "INSERT INTO main.enroll_guard(enroll_guarded_work) SELECT 1", NULL);
  db->guarded = NULL;
  if (guarded.table) prefer_failure_to_undo(db);
  if (!guarded.table) explain_missed_guard(db);
  sqlite3_set_last_insert_rowid(db->handle, callers_rowid);
  if (db->rc || !guarded.table) return false;
  if (guarded.table->sync_rc) guard_fail_unsynced(db);
  return true;
}
