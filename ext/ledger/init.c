/* enroll_init(): creates what is missing from sql/schema/, and adopts the classes it finds. */
#include "ledger/audit.h"

#include "db/guard.h"
#include "db/schema.h"
#include "embedded_sql.h"

/*
** migrations[n] takes a database from format n to n + 1, before the schema scripts run. Format 0 is
** a database without the enroll_* tables, for which those scripts are enough. A migration runs
*under
** the guard statement, where SQLite allows ALTER TABLE but not DROP TABLE.
*/
static const char *const migrations[LEDGER_FORMAT] = {""};

/* rule-triggers.sql filled in for one table. The caller frees it. */
static char *rule_triggers(Db *db, const RuleTable *table) {
  static const char sql[] =
      "SELECT replace(replace(replace(replace(?1, '{table}', ?2), '{new_row}', substr(?3, 3)),"
      " '{trim}', substr(?4, 3)), '{untrimmed}', substr(?5, 5))";
  sqlite3_str *lists[3];
  for (int i = 0; i < COUNT_OF(lists); i++) lists[i] = sqlite3_str_new(db->handle);
  for (const Field *field = table->fields; field < table->fields + table->width; field++) {
    const char *name = field->name;
    sqlite3_str_appendf(lists[0], ", new.%s", name);
    if (field->type == FIELD_NOTE) continue;
    sqlite3_str_appendf(lists[1], ", %s = enroll_trim(%s)", name, name);
    sqlite3_str_appendf(lists[2], " OR %s <> enroll_trim(%s) COLLATE BINARY", name, name);
  }
  char *filled[3];
  for (int i = 0; i < COUNT_OF(lists); i++) filled[i] = db_finish_string(db, lists[i]);
  sqlite3_stmt *row = db_query(db, sql,
                               PARAMS(as_text(rule_triggers_sql), as_text(table->name),
                                      as_text(filled[0]), as_text(filled[1]), as_text(filled[2])));
  char *script = row ? sqlite3_mprintf("%s", db_text(db, row, 0)) : NULL;
  if (!script) db_fail_memory(db);
  db_done(db, row);
  for (int i = 0; i < COUNT_OF(filled); i++) sqlite3_free(filled[i]);
  return script;
}

/* All that enroll_init() adds to the two tables. The caller frees it. */
static char *whole_schema(Db *db) {
  sqlite3_str *script = sqlite3_str_new(db->handle);
  sqlite3_str_appendf(script, "%s%s", ledger_sql, rules_sql);
  for (int table = 0; table < TABLE_COUNT; table++) {
    sqlite3_str_appendf(script, "%z", rule_triggers(db, rule_table((RuleTableId)table)));
  }
  return db_finish_string(db, script);
}

void ledger_find_missing(Db *db, void (*visit)(void *, const char *name), void *argument) {
  static const char before_name[] = "IF NOT EXISTS main.";
  char *script = whole_schema(db);
  for (const char *at = script; at && (at = strstr(at, before_name));) {
    char name[ID_SIZE];
    at += strlen(before_name);
    sqlite3_snprintf(sizeof name, name, "%.*s", (int)strcspn(at, " (\n"), at);
    if (!db_integer(db, "SELECT 1 FROM main.sqlite_master WHERE name = ?1",
                    PARAMS(as_text(name)))) {
      visit(argument, name);
    }
  }
  sqlite3_free(script);
}

static void refuse_hiding_table(Db *db, const char *sql) {
  sqlite3_stmt *row = db_query(db, sql, NULL);
  if (row) {
    db_fail(
        db, SQLITE_ERROR,
        "a real table or view named %s hides the virtual table (.import can create one); rename "
        "or drop it",
        db_text(db, row, 0));
  }
  db_done(db, row);
}

static void adopt_classes(Db *db) {
  static const char bad_sql[] =
      "SELECT ma, quote(con_lai) FROM main.lop l WHERE typeof(con_lai) <> 'integer'"
      " AND NOT EXISTS(SELECT 1 FROM main.enroll_class c WHERE c.lop = l.ma)";
  static const char adopt_sql[] =
      "INSERT OR IGNORE INTO main.enroll_class(lop, capacity, enrolled, held, waiting, tickets)"
      " SELECT lop, max(0, con_lai + enrolled + held), enrolled, held, waiting, tickets"
      " FROM (SELECT * FROM main.enroll_recount"
      "  WHERE lop NOT IN (SELECT lop FROM main.enroll_class) LIMIT -1 OFFSET 0)";
  sqlite3_stmt *row = db_query(db, bad_sql, NULL);
  if (row) {
    db_fail(db, SQLITE_MISMATCH, "con_lai of class %Q is %s, not an integer; correct it first",
            db_text(db, row, 0), db_text(db, row, 1));
  }
  db_done(db, row);
  db_write(db, adopt_sql, NULL);
}

static void note_missing(void *incomplete, const char *name) {
  (void)name;
  *(bool *)incomplete = true;
}

static void create_schema(Db *db, i64 format) {
  for (; format < LEDGER_FORMAT; format++) db_run_script(db, migrations[format]);
  char *script = whole_schema(db);
  if (script) db_run_script(db, script);
  sqlite3_free(script);
  db_write(db,
           "INSERT INTO main.enroll_state(id, format, stamp) VALUES(1, ?1, random())"
           " ON CONFLICT(id) DO UPDATE SET format = ?1, stamp = random()",
           PARAMS(as_integer(LEDGER_FORMAT)));
  /* Whatever happened while a trigger was missing went unrecorded. */
  db_write(db, "UPDATE main.enroll_class SET enrolled = NULL", NULL);
}

static void initialise(void *argument) {
  Db *db = argument;
  db_run_script(db, base_sql);
  db_done(db, schema_load(db));
  refuse_hiding_table(db, HIDING_TABLES("main"));
  if (schema_has_temp(db)) refuse_hiding_table(db, HIDING_TABLES("temp"));

  i64 format = 0;
  if (db->schema.initialised) {
    format = larger(0, db_integer(db, "SELECT format FROM main.enroll_state", NULL));
  }
  if (format > LEDGER_FORMAT) ledger_require_format(db, format);
  bool incomplete = format < LEDGER_FORMAT;
  if (!incomplete) ledger_find_missing(db, note_missing, &incomplete);
  if (incomplete) create_schema(db, format);
  adopt_classes(db);
}

void ledger_init(Ledger *ledger) {
  guard_run(&ledger->db, initialise, &ledger->db);
  schema_forget(&ledger->db);
}
