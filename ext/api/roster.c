/* enroll_roster(lop, sinh_vien): dangky under fixed names, for recipes, reports and block views. */
#include "api/roster.h"

#include "api/connection.h"
#include "api/declared_ids.h"
#include "api/fault.h"
#include "db/vtab.h"
#include "store/roster.h"

enum { ROSTER_LOP, ROSTER_STUDENT, ROSTER_WIDTH };

typedef struct RosterCursor {
  sqlite3_vtab_cursor base;
  Arena arena;
  const RosterRow *row;
  bool started;
} RosterCursor;

static int roster_connect(sqlite3 *handle, void *db, int argc, const char *const *argv,
                          sqlite3_vtab **table, char **error) {
  (void)handle, (void)argc, (void)argv;
  return declared_ids_connect(db, "enroll_roster",
                              "CREATE TABLE x(lop {class_id}, sinh_vien {student_id},"
                              " PRIMARY KEY(lop, sinh_vien)) WITHOUT ROWID",
                              SQLITE_VTAB_INNOCUOUS, table, error);
}

/* idxNum has a bit for each column that is looked up. SQLite tests the rows again. */
static int roster_best_index(sqlite3_vtab *table, sqlite3_index_info *plan) {
  plan->estimatedRows = 1000000;
  for (int column = 0, used = 0; column < ROSTER_WIDTH; column++) {
    int term = vtab_find_equality(plan, column, ((Vtab *)table)->collations[column]);
    if (term < 0) continue;
    plan->aConstraintUsage[term].argvIndex = ++used;
    plan->idxNum |= 1 << column;
    plan->estimatedRows = column == ROSTER_LOP ? 100 : 5;
  }
  plan->estimatedCost = (double)plan->estimatedRows;
  return SQLITE_OK;
}

static int roster_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
  int rc = vtab_open_cursor(sizeof(RosterCursor), cursor);
  if (rc == SQLITE_OK) arena_init(&((RosterCursor *)*cursor)->arena, ((Vtab *)table)->db, NULL, 0);
  return rc;
}

static int roster_close(sqlite3_vtab_cursor *cursor) {
  arena_free(&((RosterCursor *)cursor)->arena);
  return vtab_close_cursor(cursor);
}

static int roster_filter(sqlite3_vtab_cursor *base, int plan, const char *plan_name, int argc,
                         sqlite3_value **argv) {
  (void)plan_name;
  RosterCursor *cursor = (RosterCursor *)base;
  Db *db = cursor->arena.db;
  Ledger *ledger = &connection_of(db)->ledger;
  if (!cursor->started && !ledger->open_drafts) caller_check_schema_name(db, "enroll_roster");
  cursor->started = true;
  arena_free(&cursor->arena);
  cursor->row = roster_read(ledger, &cursor->arena, plan >> ROSTER_LOP & 1 ? argv[0] : NULL,
                            plan >> ROSTER_STUDENT & 1 ? argv[argc - 1] : NULL);
  declared_ids_verify(db);
  return fault_to_table(db, base->pVtab, "enroll_roster");
}

static int roster_next(sqlite3_vtab_cursor *cursor) {
  ((RosterCursor *)cursor)->row = ((RosterCursor *)cursor)->row->next;
  return SQLITE_OK;
}

static int roster_eof(sqlite3_vtab_cursor *cursor) {
  return !((RosterCursor *)cursor)->row;
}

static int roster_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
  const RosterCursor *cursor = (RosterCursor *)base;
  const Schema *schema = &connection_of(cursor->arena.db)->ledger.schema;
  const char *id = column == ROSTER_LOP ? cursor->row->code : cursor->row->student;
  id_column_return(context, column == ROSTER_LOP ? &schema->class_id : &schema->student_id, id);
  return SQLITE_OK;
}

const sqlite3_module *roster_module(void) {
  static const sqlite3_module module = {
      .xConnect = roster_connect,
      .xBestIndex = roster_best_index,
      .xDisconnect = vtab_disconnect,
      .xOpen = roster_open,
      .xClose = roster_close,
      .xFilter = roster_filter,
      .xNext = roster_next,
      .xEof = roster_eof,
      .xColumn = roster_column,
  };
  return &module;
}
