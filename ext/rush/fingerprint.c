/* A fingerprint is a hash of everything about a connection that can change what a call does. */
#include "rush/fingerprint.h"

#include "db/guard.h"
#include "db/hash.h"
#include "db/sql_text.h"
#include "enroll.h"
#include "rush/queue.h"
#include "store/draft.h"
#include "store/schema.h"

static uint64_t mix_flags(Db *db, uint64_t fingerprint) {
  static const char *const pragmas[] = {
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
  for (int i = 0; i < COUNT_OF(pragmas); i++) {
    fingerprint = hash_number(fingerprint, db_integer(db, pragmas[i], NULL));
  }
  int triggers_fire = 0;
  db_check(db, sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, -1, &triggers_fire));
  return hash_number(fingerprint, triggers_fire);
}

/* A function of the host's in a trigger, CHECK or DEFAULT may say who is calling. */
static bool calls_the_host(Db *db, const char *schema) {
  static const char sql[] =
      "SELECT name FROM pragma_function_list"
      " WHERE (NOT builtin AND name NOT IN ('enroll_validate', 'enroll_trim', 'enroll_rule_id'))"
      " OR name IN ('changes', 'total_changes', 'last_insert_rowid')";
  Arena arena;
  arena_init(&arena, db, NULL, 0);
  Map functions = {&arena, true, NULL};
  for (sqlite3_stmt *row = db_query(db, sql, NULL); row; row = db_next(db, row)) {
    map_intern(&functions, db_text(db, row, 0), sizeof(MapNode));
  }
  bool calls = sqlite3_strlike("%regexp%", schema, 0) == 0;
  for (char name[ID_SIZE]; !calls && sql_next_call(&schema, name, sizeof name);) {
    calls = map_find(&functions, name) != NULL;
  }
  arena_free(&arena);
  return calls;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
  return hash_bytes(hash, text, strlen(text) + 1);
}

/* With the schema in it, a fingerprint made before a change to the schema equals none made after. */
static uint64_t make_fingerprint(Ledger *ledger, const sqlite3_vfs *vfs) {
  Db *db = &ledger->db;
  sqlite3_stmt *row =
      db_query(db, "SELECT group_concat(sql, char(10)) FROM main.sqlite_master", NULL);
  const char *schema = row ? db_text(db, row, 0) : NULL;
  uint64_t fingerprint = QUEUE_ALONE;
  /* SQLite gives no sign when the host adds a function that was lacking. */
  if (schema && !calls_the_host(db, schema) && schema_writes_compile(&ledger->schema)) {
    fingerprint = hash_text(hash_text(hash_text(HASH_START, ENROLL_VERSION), vfs->zName), schema);
    fingerprint = mix_flags(db, fingerprint);
  }
  db_done(db, row);
  return fingerprint;
}

static bool is_built_in(const IdColumn *column) {
  return column->foldable || sqlite3_stricmp(column->collation, "RTRIM") == 0;
}

static void survey_connection(Survey *survey, Ledger *ledger) {
  Db *db = &ledger->db;
  const Schema *schema = &ledger->schema;
  sqlite3_vfs *vfs = db_vfs(db);
  survey->may_queue = vfs && schema->initialised && !schema->temp_triggers &&
                      !db_integer(db, "PRAGMA query_only", NULL) &&
                      guard_journal_mode_is(db, "wal");
  survey->fingerprint = QUEUE_ALONE;
  if (survey->may_queue && is_built_in(&schema->class_id) && is_built_in(&schema->student_id)) {
    survey->fingerprint = make_fingerprint(ledger, vfs);
  }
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

bool fingerprint_connection(Survey *survey, Ledger *ledger, uint64_t *fingerprint) {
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
  *fingerprint = survey->fingerprint;
  if (*fingerprint != QUEUE_ALONE) {
    *fingerprint = hash_number(*fingerprint, db_integer(db, "PRAGMA main.synchronous", NULL)) | 1;
  }
  return !db->rc;
}
