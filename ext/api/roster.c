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

static int roster_connect(sqlite3 *handle, void *argument, int argc, const char *const *argv,
                          sqlite3_vtab **table, char **error) {
  (void)argc, (void)argv;
  Db *db = argument;
  IdColumn ids[ROSTER_WIDTH] = {0};
  declared_ids_describe(db, &ids[ROSTER_LOP], &ids[ROSTER_STUDENT]);
  sqlite3_str *text = sqlite3_str_new(handle);
  for (int i = 0; i < ROSTER_WIDTH; i++) {
    sqlite3_str_appendall(text, i == ROSTER_LOP ? "CREATE TABLE x(lop " : ", sinh_vien ");
    id_column_append_type(text, &ids[i]);
    sqlite3_free(ids[i].collation);
  }
  sqlite3_str_appendall(text, ", PRIMARY KEY(lop, sinh_vien)) WITHOUT ROWID");
  char *declaration = db_finish_string(db, text);
  if (declaration) db_check(db, vtab_connect(db, declaration, SQLITE_VTAB_INNOCUOUS, table));
  sqlite3_free(declaration);
  sqlite3_vtab unconnected = {0};
  int rc = fault_to_table(db, &unconnected, "enroll_roster");
  *error = unconnected.zErrMsg;
  return rc;
}

/* idxNum has a bit for each column that is looked up. SQLite tests the rows again. */
static int roster_best_index(sqlite3_vtab *table, sqlite3_index_info *plan) {
  Db *db = ((Vtab *)table)->db;
  IdColumn ids[ROSTER_WIDTH] = {0};
  declared_ids_describe(db, &ids[ROSTER_LOP], &ids[ROSTER_STUDENT]);
  plan->estimatedRows = 1000000;
  for (int column = 0, used = 0; column < ROSTER_WIDTH; column++) {
    for (int i = 0; i < plan->nConstraint && !db->rc && !(plan->idxNum >> column & 1); i++) {
      const struct sqlite3_index_constraint *term = &plan->aConstraint[i];
      const char *collation = sqlite3_vtab_collation(plan, i);
      if (!term->usable || term->iColumn != column || term->op != SQLITE_INDEX_CONSTRAINT_EQ)
        continue;
      if (sqlite3_stricmp(collation, "BINARY") != 0 &&
          sqlite3_stricmp(collation, ids[column].collation) != 0)
        continue;
      plan->aConstraintUsage[i].argvIndex = ++used;
      plan->idxNum |= 1 << column;
      plan->estimatedRows = column == ROSTER_LOP ? 100 : 5;
    }
    sqlite3_free(ids[column].collation);
  }
  plan->estimatedCost = (double)plan->estimatedRows;
  return fault_to_table(db, table, "enroll_roster");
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
