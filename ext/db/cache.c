/*
** The statement cache, and the anchor table that empties it.
**
** sqlite3_close() fails while any statement is unfinalized, and calls no function destructor until
** it succeeds. It does first disconnect virtual tables. So the cache fills only while enroll_anchor
** is connected, and is emptied when it disconnects. No cached statement may name that table, or the
** disconnect would wait for the statement.
*/
#include "db/db.h"
#include "db/host.h"
#include "db/template.h"
#include "db/vtab.h"

static int anchor_connect(sqlite3 *handle, void *db, int argc, const char *const *argv,
                          sqlite3_vtab **table, char **error) {
  (void)handle, (void)argc, (void)argv, (void)error;
  int rc = vtab_connect(db, "CREATE TABLE x(enroll_anchor)", SQLITE_VTAB_DIRECTONLY, table);
  if (rc == SQLITE_OK) ((Db *)db)->anchored = true;
  return rc;
}

/* Some hosts finalize every statement they can find before they close. */
static bool is_still_prepared(sqlite3 *handle, sqlite3_stmt *statement) {
  sqlite3_stmt *listed = sqlite3_next_stmt(handle, NULL);
  while (listed && listed != statement) listed = sqlite3_next_stmt(handle, listed);
  return listed != NULL;
}

static int anchor_disconnect(sqlite3_vtab *table) {
  Db *db = ((Vtab *)table)->db;
  int kept = 0;
  for (int i = 0; i < db->cached; i++) {
    if (is_still_prepared(db->handle, db->cache[i].statement)) db->cache[kept++] = db->cache[i];
  }
  db->cached = kept;
  db->anchored = false;
  cache_forget_all(db);
  return vtab_disconnect(table);
}

const sqlite3_module *anchor_module(void) {
  static const sqlite3_module module = {
      .xConnect = anchor_connect,
      .xBestIndex = vtab_refuse_reading,
      .xDisconnect = anchor_disconnect,
  };
  return &module;
}

/* SQLite connects an eponymous table when it is first named, so asking for its columns is enough. */
static void cast_anchor(Db *db) {
  sqlite3_finalize(db_prepare(db, "PRAGMA main.table_info(enroll_anchor)"));
  if (db->anchored) return;
  /* The pragma hides an interrupt. That lasts until the caller's statement ends, so this meets it. */
  sqlite3_stmt *named = db_prepare(db, "SELECT 1 FROM main.sqlite_master"
                                       " WHERE name = 'enroll_anchor' COLLATE NOCASE");
  if (db_step(db, named)) {
    db_fail(db, SQLITE_ERROR, "the name enroll_anchor is the extension's; rename that table");
  }
  sqlite3_finalize(named);
  host_require_pragma(db, "table_info");
  db_fail(db, SQLITE_ERROR, "enroll_anchor could not be connected");
}

static sqlite3_stmt *prepare_and_cache(Db *db, const char *sql, const Word *words) {
  if (!db->anchored) cast_anchor(db);
  char *expanded = template_expand(db, sql, words);
  if (!expanded) return NULL;
  sqlite3_stmt *statement = NULL;
  CachedStatement *cache = sqlite3_realloc64(db->cache, (db->cached + 1U) * sizeof *cache);
  if (cache) {
    db->cache = cache;
    db_check(db, sqlite3_prepare_v3(db->handle, expanded, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                                    NULL));
    if (db->rc) host_explain_failure(db, expanded);
  } else {
    db_fail_memory(db);
  }
  sqlite3_free(expanded);
  if (statement)
    db->cache[db->cached++] = (CachedStatement){sql, words ? words->sql : NULL, statement};
  return statement;
}

static sqlite3_stmt *find_idle(const Db *db, const char *sql, const char *variant) {
  for (int i = 0; i < db->cached; i++) {
    const CachedStatement *cached = &db->cache[i];
    if (cached->sql == sql && cached->variant == variant && !sqlite3_stmt_busy(cached->statement))
      return cached->statement;
  }
  return NULL;
}

bool cache_has(const Db *db, const char *sql) {
  return find_idle(db, sql, NULL) != NULL;
}

sqlite3_stmt *cache_statement(Db *db, const char *sql, const Word *words) {
  if (db->rc) return NULL;
  sqlite3_stmt *statement = find_idle(db, sql, words ? words->sql : NULL);
  return statement ? statement : prepare_and_cache(db, sql, words);
}

void cache_forget_idle(Db *db) {
  int kept = 0;
  for (int i = 0; i < db->cached; i++) {
    if (sqlite3_stmt_busy(db->cache[i].statement)) {
      db->cache[kept++] = db->cache[i];
    } else {
      sqlite3_finalize(db->cache[i].statement);
    }
  }
  db->cached = kept;
}

void cache_forget_all(Db *db) {
  db->generation++;
  cache_forget_idle(db);
  /* Those still running are finalized next time. */
  for (int i = 0; i < db->cached; i++) db->cache[i].sql = NULL;
}
