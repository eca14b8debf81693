/* A fingerprint is a hash of everything about a connection that can change what a call does. */
#include "rush/fingerprint.h"

#include "db/guard.h"
#include "db/hash.h"
#include "db/host.h"
#include "enroll.h"
#include "rush/host_code.h"
#include "rush/queue.h"
#include "store/draft.h"
#include "store/schema.h"

/* What host_read_pragma() gives for a setting that the authorizer hides. */
enum { HIDDEN = -1 };

/* QUEUE_ALONE stays so, and no other fingerprint becomes it. */
static uint64_t mix_setting(Db *db, uint64_t fingerprint, const char *sql) {
  if (fingerprint == QUEUE_ALONE) return QUEUE_ALONE;
  i64 value = host_read_pragma(db, sql, HIDDEN);
  return value == HIDDEN ? QUEUE_ALONE : hash_number(fingerprint, value) | 1ULL << 63;
}

static uint64_t mix_flags(Db *db, uint64_t fingerprint) {
  static const char *const queries[] = {
      "PRAGMA foreign_keys",
      "PRAGMA recursive_triggers",
      "PRAGMA ignore_check_constraints",
      "PRAGMA trusted_schema",
      "PRAGMA fullfsync",
      "PRAGMA checkpoint_fullfsync",
      "PRAGMA main.secure_delete",
      "PRAGMA defer_foreign_keys",
      "SELECT 'a' LIKE 'A'",
      "SELECT strftime('%s', '2026-01-01', 'localtime') * 3 + strftime('%s', '2026-07-01', 'localtime')",
  };
  static const int options[] = {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW,
                                SQLITE_DBCONFIG_DQS_DML};
  for (int i = 0; i < COUNT_OF(options); i++) {
    int on = 0;
    db_check(db, sqlite3_db_config(db->handle, options[i], -1, &on));
    fingerprint = hash_number(fingerprint, on);
  }
  for (int i = 0; i < COUNT_OF(queries); i++) {
    fingerprint = mix_setting(db, fingerprint, queries[i]);
  }
  return fingerprint;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
  return hash_bytes(hash, text, strlen(text) + 1);
}

/*
** With the schema in it, a fingerprint made before a change to the schema equals none made after.
*/
static uint64_t make_fingerprint(Ledger *ledger, const sqlite3_vfs *vfs) {
  Db *db = &ledger->db;
  sqlite3_stmt *row =
      db_query(db, "SELECT group_concat(sql, char(10)) FROM main.sqlite_master", NULL);
  const char *schema = row ? db_text(db, row, 0) : NULL;
  uint64_t fingerprint = QUEUE_ALONE;
  /*
  ** The writes fail to compile if a function is lacking, and SQLite gives no sign when it is added.
  */
  if (schema && !host_code_is_used_by(db, schema) && schema_writes_compile(&ledger->schema)) {
    fingerprint = hash_text(hash_text(hash_text(HASH_START, ENROLL_VERSION), vfs->zName), schema);
    fingerprint = mix_flags(db, fingerprint);
  }
  db_done(db, row);
  return fingerprint;
}

static void survey_connection(ConnectionSurvey *survey, Ledger *ledger) {
  Db *db = &ledger->db;
  const Schema *schema = &ledger->schema;
  sqlite3_vfs *vfs = db_vfs(db);
  survey->may_queue = vfs && schema->initialised && !schema->temp_triggers &&
                      !host_read_pragma(db, "PRAGMA query_only", true) &&
                      guard_journal_mode_is(db, "wal");
  survey->fingerprint = survey->may_queue ? make_fingerprint(ledger, vfs) : QUEUE_ALONE;
  /* Every call steps over the cached statements. The open draft keeps the schema's watcher. */
  cache_forget_idle(db);
}

/*
** SQLite prepares every statement again after a change to a flag, a function or the temp schema.
** One that reads no table learns of it without taking a lock.
*/
static bool connection_has_changed(Db *db) {
  sqlite3_stmt *row = db_query(db, "SELECT 'sentinel'", NULL);
  bool changed = !row || sqlite3_stmt_status(row, SQLITE_STMTSTATUS_REPREPARE, 1);
  db_done(db, row);
  return changed;
}

bool fingerprint_connection(ConnectionSurvey *survey, Ledger *ledger, uint64_t *fingerprint) {
  Db *db = &ledger->db;
  if (ledger->clock_fixed || (schema_is_loaded(&ledger->schema) && !ledger->rush_setting))
    return false;
  if (connection_has_changed(db) || !survey->taken || survey->generation != db->generation) {
    Draft draft;
    draft_open(&draft, ledger, NULL, NULL);
    if (ledger->rush_setting) survey_connection(survey, ledger);
    draft_close(&draft);
    connection_has_changed(db);
    survey->taken = ledger->rush_setting && !db->rc;
    survey->generation = db->generation;
  }
  if (!survey->taken || !survey->may_queue) return false;
  /* Changing this one makes SQLite prepare nothing again, so it is read at every call. */
  *fingerprint = mix_setting(db, survey->fingerprint, "PRAGMA main.synchronous");
  return !db->rc;
}
