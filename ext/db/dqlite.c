/*
** What a dqlite node needs before the guard may write. dqlite is known by the name of its VFS, so a
** node program has nothing to switch on.
*/
#include "db/guard.h"

static const char vfs_prefix[] = "dqlite-";

bool guard_is_on_dqlite(Db *db) {
  sqlite3_vfs *vfs = db_vfs(db);
  return vfs && strncmp(vfs->zName, vfs_prefix, sizeof vfs_prefix - 1) == 0;
}

/* dqlite runs a statement without columns only by Exec, in one step that includes its commit. */
static bool is_under_plain_write(sqlite3 *handle) {
  for (sqlite3_stmt *caller = NULL; (caller = sqlite3_next_stmt(handle, caller));) {
    if (sqlite3_stmt_busy(caller) && !sqlite3_stmt_readonly(caller)) {
      return sqlite3_column_count(caller) == 0;
    }
  }
  return false;
}

/*
** dqlite takes a SELECT for a read. It never sends to Raft a commit made under one, and version
** 1.18 aborts the node when one takes the write lock, as it would after a deferred BEGIN.
*/
static void require_replicated_commit(Db *db) {
  static const char message[] =
      "on dqlite a write needs a transaction that already holds the write lock, so nothing was "
      "changed; open a transaction with BEGIN IMMEDIATE, make the call, then COMMIT";
  bool holds_lock = sqlite3_txn_state(db->handle, "main") == SQLITE_TXN_WRITE;
  bool host_commits = !sqlite3_get_autocommit(db->handle) || is_under_plain_write(db->handle);
  if (holds_lock && host_commits) return;
  /* dqlite 1.11 does not pass the text of a Query's error to the client. */
  sqlite3_log(SQLITE_WARNING, "enroll: %s", message);
  db_fail(db, SQLITE_ERROR, "%s", message);
}

/*
** dqlite's WAL cannot take back pages that a failed statement spilled from the cache: the COMMIT
** that follows succeeds and loses the whole transaction. Its databases are in memory anyway.
*/
static void forbid_spills(Db *db) {
  sqlite3_stmt *pragma = db_prepare(db, "PRAGMA main.cache_spill = %d", INT32_MAX);
  db_step(db, pragma);
  sqlite3_finalize(pragma);
}

void guard_prepare_dqlite(Db *db) {
  if (db->rc || !guard_is_on_dqlite(db)) return;
  require_replicated_commit(db);
  forbid_spills(db);
}
