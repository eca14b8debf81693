/* enroll_init(): creates what is missing from sql/schema/, and adopts the classes it finds. */
#include "admin/init.h"

#include "audit/audit.h"
#include "db/guard.h"
#include "store/install.h"

/*
** migrations[n] takes a database from format n to n + 1, before the schema scripts run. Format 0 is
** a database without the enroll_* tables, for which those scripts are enough. A migration runs
** under the guard statement, where SQLite allows ALTER TABLE but not DROP TABLE.
*/
static const char *const migrations[LEDGER_FORMAT] = {""};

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

typedef struct Survey {
  Schema *schema;
  bool incomplete;
} Survey;

/*
** Before the first init, whatever has one of our names is the user's. Later a table may have gained
** columns, and anything else differs because it followed ALTER TABLE … RENAME to another table.
*/
static void clear_the_way(void *argument, const char *name, const char *type) {
  Survey *survey = argument;
  Db *db = survey->schema->db;
  if (type && !survey->schema->initialised) {
    db_fail(db, SQLITE_ERROR, "the %s %s has a name that the extension needs; rename it", type,
            name);
  }
  if (type && strcmp(type, "table") == 0) return;
  survey->incomplete = true;
  if (!type) return;
  if (strcmp(type, "index") == 0) {
    db_fail(
        db, SQLITE_ERROR,
        "an index no longer fits its table, and a function cannot drop it; run DROP INDEX %s and try again",
        name);
  }
  sqlite3_stmt *drop = db_prepare(db, "DROP %s main.%s", type, name);
  db_step(db, drop);
  sqlite3_finalize(drop);
}

static void create_schema(Db *db, i64 format) {
  for (; format < LEDGER_FORMAT; format++) db_run_script(db, migrations[format]);
  script_create_ledger(db);
  db_write(db,
           "INSERT INTO main.enroll_state(id, format, stamp) VALUES(1, ?1, random())"
           " ON CONFLICT(id) DO UPDATE SET format = ?1, stamp = random()",
           PARAMS(as_integer(LEDGER_FORMAT)));
  /* Whatever happened while a trigger was missing went unrecorded. */
  db_write(db, "UPDATE main.enroll_class SET enrolled = NULL", NULL);
}

static void initialise(void *argument) {
  Schema *schema = argument;
  Db *db = schema->db;
  script_create_base(schema);
  db_done(db, schema_load(schema));
  refuse_hiding_table(db, HIDING_TABLES("main"));
  if (db_has_temp(db)) refuse_hiding_table(db, HIDING_TABLES("temp"));

  i64 format = 0;
  if (schema->initialised) {
    format = larger(0, db_integer(db, "SELECT format FROM main.enroll_state", NULL));
  }
  if (format > LEDGER_FORMAT) ledger_require_format(db, format);
  Survey survey = {schema, format < LEDGER_FORMAT};
  script_compare(db, clear_the_way, &survey);
  if (survey.incomplete) create_schema(db, format);
  schema_require_same_ids(schema);
  adopt_classes(db);
}

void admin_init(Ledger *ledger, const char *names_json) {
  (void)names_json;
  guard_run(&ledger->db, initialise, &ledger->schema);
  cache_forget_all(&ledger->db);
}
