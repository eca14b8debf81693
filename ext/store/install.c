/*
** enroll_init() comes here, and so does the first write to a database that is outdated: one of an
** older format, or one whose tables were rebuilt and so lost our triggers.
**
** This runs under the guard statement, where SQLite allows ALTER TABLE and dropping a trigger or a
** view, but not dropping a table or an index.
*/
#include "store/install.h"

#include "db/host.h"
#include "rules/rules.h"
#include "store/script.h"
#include "store/tallies.h"
#include "store/words.h"

static void run_and_free(Db *db, char *script) {
  if (script && !db_check(db, sqlite3_exec(db->handle, script, NULL, NULL, NULL)))
    host_explain_failure(db, script);
  sqlite3_free(script);
}

static void run_printed(Db *db, sqlite3_stmt *statement) {
  db_step(db, statement);
  sqlite3_finalize(statement);
}

/* Our trigger has followed the class table to its new name. An empty one would strand every seat. */
static void refuse_if_renamed(const Schema *schema) {
  Db *db = schema->db;
  const char *classes = schema_name(schema, ROLE_CLASSES);
  if (db_has_column(db, classes, NULL) ||
      !db_has_column(db, schema_name(schema, ROLE_ENROLLMENTS), NULL))
    return;
  sqlite3_stmt *row = db_query(
      db, "SELECT tbl_name FROM main.sqlite_master WHERE name = 'enroll_class_added'", NULL);
  if (row) {
    db_fail(db, SQLITE_ERROR,
            "%s has been renamed to %s; rename it back, or give enroll_init() your names", classes,
            db_text(db, row, 0));
  }
  db_done(db, row);
}

void install_tables(Schema *schema, const char *names_json) {
  Db *db = schema->db;
  cache_forget_all(db);
  schema_free(schema);
  if (names_json) names_choose(db, names_json, db_has_column(db, "enroll_state", NULL));
  names_read(&schema->names, db);
  refuse_if_renamed(schema);
  /* Beside a class table of the user's, a seat's class must compare as their codes do. */
  const char *classes = schema_name(schema, ROLE_CLASSES);
  if (db_has_column(db, classes, NULL)) {
    id_column_describe(db, classes, schema_name(schema, ROLE_CLASS_CODE), &schema->class_id);
  } else {
    schema->class_id =
        (IdColumn){.affinity = AFFINITY_TEXT, .collation = sqlite3_mprintf("NOCASE")};
    if (!schema->class_id.collation) db_fail_memory(db);
  }
  words_define(schema);
  run_and_free(db, script_of_tables(db));
}

void install_require_format(const Schema *schema, i64 format) {
  if (format > LEDGER_FORMAT) {
    db_fail(schema->db, SQLITE_ERROR,
            "the database has format %lld, newer than this release's %d; upgrade the extension",
            format, LEDGER_FORMAT);
  } else if (format != schema->format) {
    db_fail(schema->db, SQLITE_ERROR,
            "enroll_state has lost its row or its format; run enroll_init()");
  }
}

static void refuse_name(Db *db, const char *type, const char *name) {
  db_fail(db, SQLITE_ERROR, "the %s %s has a name that the extension needs; rename it", type, name);
}

/* The tables, indexes, triggers and views of format 2 then come as any missing ones do. */
static void migrate_format_1(Db *db) {
  static const struct {
    const char *table, *column, *declaration;
  } added[] = {
      {"enroll_state", "min_credits", "NUMERIC"},
      {"enroll_state", "sync", "INTEGER NOT NULL DEFAULT 1"},
      {"enroll_state", "seating", "INTEGER NOT NULL DEFAULT 0"},
      {"enroll_class", "drift", "INTEGER"},
      {"enroll_class", "freed", "INTEGER DEFAULT 0"},
      {"enroll_class", "fresh", "INTEGER NOT NULL DEFAULT 0"},
      {"enroll_class", "cancelled", "INTEGER NOT NULL DEFAULT 0"},
      {"enroll_class", "pool", "TEXT"},
      {"enroll_claim", "joined", "INTEGER"},
      {"enroll_claim", "rejected", "INTEGER"},
      {"enroll_log", "actor", "TEXT"},
      {"enroll_log", "note", "TEXT"},
      {"enroll_request", "plan", "TEXT"},
  };
  const RuleTable *table;
  for (int i = 0; (table = rule_table(i)); i++) {
    if (table->since > 1 && db_has_column(db, table->name, NULL))
      refuse_name(db, "table", table->name);
  }
  for (int i = 0; i < COUNT_OF(added); i++) {
    if (!db_has_column(db, added[i].table, NULL) ||
        db_has_column(db, added[i].table, added[i].column))
      continue;
    run_printed(db, db_prepare(db, "ALTER TABLE main.%s ADD COLUMN %s %s", added[i].table,
                               added[i].column, added[i].declaration));
  }
  db_run_script(db, "DROP VIEW IF EXISTS main.enroll_recount");
}

/* One pass over the log. A wait whose event was pruned is older than any that is still there. */
static void date_old_waits(Db *db) {
  db_run_script(
      db,
      "UPDATE main.enroll_claim AS c SET joined = e.id"
      " FROM (SELECT lop, sinh_vien, max(id) AS id FROM main.enroll_log WHERE event = 'waitlisted'"
      "  GROUP BY lop, sinh_vien) AS e"
      " WHERE c.sinh_vien = e.sinh_vien AND c.lop = e.lop AND c.ticket IS NOT NULL");
}

/* A user's trigger that copies SELECT * from the log no longer fits. Failing keeps the file in format 1. */
static void require_writable_log(Db *db) {
  if (db->rc) return;
  sqlite3_finalize(db_prepare(db, "INSERT INTO main.enroll_log DEFAULT VALUES"));
  if (db->rc == SQLITE_ERROR) {
    db_explain(
        db,
        ", in a trigger on enroll_log, which format 2 gives the columns actor and note; mend the trigger");
  }
}

typedef struct Survey {
  const Schema *schema;
  bool incomplete;
  bool missed_deletes; /* the trigger that sees them was not in place */
} Survey;

/*
** Before the first init, whatever has one of our names is the user's. Later a table may have gained
** columns. Anything else differs because it is of an older format, or followed ALTER TABLE … RENAME
** to another table.
*/
static void clear_the_way(void *argument, const char *name, const char *type) {
  Survey *survey = argument;
  Db *db = survey->schema->db;
  if (type && !survey->schema->initialised) refuse_name(db, type, name);
  if (type && strcmp(type, "table") == 0) return;
  survey->incomplete = true;
  survey->missed_deletes |= strcmp(name, "enroll_seat_removed") == 0;
  if (!type) return;
  if (strcmp(type, "index") == 0) {
    db_fail(
        db, SQLITE_ERROR,
        "an index no longer fits its table, and a function cannot drop it; run DROP INDEX %s and try again",
        name);
  }
  run_printed(db, db_prepare(db, "DROP %s main.%s", type, name));
}

void install_ledger(Schema *schema) {
  Db *db = schema->db;
  db_done(db, schema_load(schema));
  i64 format =
      schema->initialised ? db_integer(db, "SELECT format FROM main.enroll_state", NULL) : 0;
  bool migrates = schema->format == 1;
  if (format > LEDGER_FORMAT) install_require_format(schema, format);
  if (migrates) migrate_format_1(db);
  Survey survey = {schema, format != LEDGER_FORMAT, false};
  script_compare(db, clear_the_way, &survey);
  if (survey.incomplete) {
    run_and_free(db, script_of_ledger(db));
    db_write(db,
             "INSERT INTO main.enroll_state(id, format, stamp) VALUES(1, ?1, random())"
             " ON CONFLICT(id) DO UPDATE SET format = ?1, stamp = random()",
             PARAMS(as_integer(LEDGER_FORMAT)));
    if (migrates) date_old_waits(db);
    if (migrates) require_writable_log(db);
    db_done(db, schema_load(schema));
  }
  schema_require_same_ids(schema);
  /* Whatever happened while a trigger was missing went unrecorded, so then every class is counted. */
  tallies_record(schema, survey.incomplete, survey.missed_deletes);
  cache_forget_all(db);
}
