/* enroll_results(n, lop, sinh_vien, outcome): the answers of this connection's last batch. */
#include "api/results.h"

#include "api/connection.h"
#include "db/vtab.h"

enum { RESULTS_N, RESULTS_LOP, RESULTS_STUDENT, RESULTS_OUTCOME };

static const Batch *last_batch(const sqlite3_vtab_cursor *cursor) {
  return &connection_of(((Vtab *)cursor->pVtab)->db)->last_batch;
}

static int results_connect(sqlite3 *handle, void *db, int argc, const char *const *argv,
                           sqlite3_vtab **table, char **error) {
  (void)handle, (void)argc, (void)argv, (void)error;
  return vtab_connect(db, "CREATE TABLE x(n INTEGER, lop TEXT, sinh_vien TEXT, outcome TEXT)",
                      SQLITE_VTAB_DIRECTONLY, table);
}

/* n = ? keeps a join back to the requests from being quadratic. */
static int results_best_index(sqlite3_vtab *table, sqlite3_index_info *plan) {
  (void)table;
  vtab_plan_lookup(plan, "BINARY");
  plan->orderByConsumed = plan->nOrderBy == 1 && plan->aOrderBy[0].iColumn == RESULTS_N &&
                          !plan->aOrderBy[0].desc && plan->idxNum == 0;
  return SQLITE_OK;
}

static int results_filter(sqlite3_vtab_cursor *base, int plan, const char *plan_name, int argc,
                          sqlite3_value **argv) {
  (void)plan, (void)plan_name;
  ArrayCursor *cursor = (ArrayCursor *)base;
  cursor->at = 0;
  cursor->end = last_batch(base)->count;
  if (argc == 1) {
    int type = sqlite3_value_numeric_type(argv[0]);
    double n = type == SQLITE_INTEGER || type == SQLITE_FLOAT ? sqlite3_value_double(argv[0]) : 0;
    bool found = n >= 1 && n <= (double)cursor->end && n == (double)(i64)n;
    cursor->end = found ? (i64)n : 0;
    cursor->at = larger(0, cursor->end - 1);
  }
  return SQLITE_OK;
}

static int results_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column) {
  const Batch *batch = last_batch(cursor);
  i64 at = ((ArrayCursor *)cursor)->at;
  if (at >= batch->count) {
    sqlite3_result_error(context, "enroll_results: another batch ran while it was being read", -1);
    return SQLITE_ERROR;
  }
  const BatchRow *row = &batch->rows[at];
  if (column == RESULTS_N) {
    sqlite3_result_int64(context, at + 1);
  } else if (column == RESULTS_OUTCOME) {
    sqlite3_result_text(context, outcome_word(row->outcome), -1, SQLITE_STATIC);
  } else {
    sqlite3_result_text(context, column == RESULTS_LOP ? row->lop : row->student, -1,
                        SQLITE_TRANSIENT);
  }
  return SQLITE_OK;
}

const sqlite3_module *results_module(void) {
  static const sqlite3_module module = {
      .xConnect = results_connect,
      .xBestIndex = results_best_index,
      .xDisconnect = vtab_disconnect,
      .xFilter = results_filter,
      .xColumn = results_column,
      ARRAY_CURSOR_METHODS,
  };
  return &module;
}
