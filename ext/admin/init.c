/* enroll_init(): creates what is missing, and adopts the classes it finds. */
#include "admin/init.h"

#include "db/guard.h"
#include "db/host.h"
#include "store/install.h"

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

typedef struct Initialising {
  Schema *schema;
  const char *names_json;
} Initialising;

static void initialise(void *argument) {
  const Initialising *init = argument;
  Db *db = init->schema->db;
  host_require_triggers(db);
  install_tables(init->schema, init->names_json);
  refuse_hiding_table(db, HIDING_TABLES("main"));
  if (db_has_temp(db)) refuse_hiding_table(db, HIDING_TABLES("temp"));
  install_ledger(init->schema);
}

void admin_init(Ledger *ledger, const char *names_json) {
  guard_run(&ledger->db, initialise, &(Initialising){&ledger->schema, names_json});
  cache_forget_all(&ledger->db);
}
