/* The methods that our virtual tables have in common. */
#include "db/vtab.h"

int vtab_connect(Db *db, const char *declaration, int trust, sqlite3_vtab **table) {
  int rc = sqlite3_declare_vtab(db->handle, declaration);
  if (rc == SQLITE_OK) rc = sqlite3_vtab_config(db->handle, trust);
  if (rc != SQLITE_OK) return rc;
  Vtab *connected = sqlite3_malloc(sizeof *connected);
  if (!connected) return SQLITE_NOMEM;
  *connected = (Vtab){.db = db};
  *table = &connected->base;
  return SQLITE_OK;
}

int vtab_disconnect(sqlite3_vtab *table) {
  for (int i = 0; i < COUNT_OF(((Vtab *)table)->collations); i++)
    sqlite3_free(((Vtab *)table)->collations[i]);
  sqlite3_free(table->zErrMsg);
  sqlite3_free(table);
  return SQLITE_OK;
}

void vtab_plan_lookup(sqlite3_index_info *plan, const char *collation) {
  plan->estimatedCost = 1e6;
  plan->estimatedRows = 10000;
  for (int i = 0; i < plan->nConstraint && !plan->idxNum; i++) {
    const struct sqlite3_index_constraint *term = &plan->aConstraint[i];
    if (!term->usable || term->iColumn != 0 || term->op != SQLITE_INDEX_CONSTRAINT_EQ ||
        sqlite3_stricmp(sqlite3_vtab_collation(plan, i), collation) != 0) {
      continue;
    }
    plan->aConstraintUsage[i].argvIndex = 1;
    plan->aConstraintUsage[i].omit = 1;
    plan->idxNum = 1;
    plan->estimatedCost = 10;
    plan->estimatedRows = 1;
  }
}

int vtab_find_equality(sqlite3_index_info *plan, int column, const char *collation) {
  for (int i = 0; i < plan->nConstraint; i++) {
    const struct sqlite3_index_constraint *term = &plan->aConstraint[i];
    if (!term->usable || term->iColumn != column || term->op != SQLITE_INDEX_CONSTRAINT_EQ)
      continue;
    const char *used = sqlite3_vtab_collation(plan, i);
    if (!collation || !sqlite3_stricmp(used, "BINARY") || !sqlite3_stricmp(used, collation))
      return i;
  }
  return -1;
}

int vtab_refuse_reading(sqlite3_vtab *table, sqlite3_index_info *plan) {
  (void)plan;
  sqlite3_free(table->zErrMsg);
  table->zErrMsg = sqlite3_mprintf("this table is private to the enroll extension");
  return SQLITE_ERROR;
}

int vtab_open_cursor(size_t size, sqlite3_vtab_cursor **cursor) {
  *cursor = sqlite3_malloc64(size);
  if (!*cursor) return SQLITE_NOMEM;
  memset(*cursor, 0, size);
  return SQLITE_OK;
}

int vtab_close_cursor(sqlite3_vtab_cursor *cursor) {
  sqlite3_free(cursor);
  return SQLITE_OK;
}

int array_cursor_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
  (void)table;
  return vtab_open_cursor(sizeof(ArrayCursor), cursor);
}

int array_cursor_next(sqlite3_vtab_cursor *cursor) {
  ((ArrayCursor *)cursor)->at++;
  return SQLITE_OK;
}

int array_cursor_eof(sqlite3_vtab_cursor *cursor) {
  return ((ArrayCursor *)cursor)->at >= ((ArrayCursor *)cursor)->end;
}

int array_cursor_rowid(sqlite3_vtab_cursor *cursor, i64 *rowid) {
  *rowid = ((ArrayCursor *)cursor)->at + 1;
  return SQLITE_OK;
}
