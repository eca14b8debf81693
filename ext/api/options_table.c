/* enroll_options(sv): (lop, course, kind, outcome, reasons, remaining), all found at the first row. */
#include "api/options_table.h"

#include "api/connection.h"
#include "api/declared_ids.h"
#include "api/fault.h"
#include "db/vtab.h"
#include "engine/options.h"

enum {
  OPTIONS_LOP,
  OPTIONS_COURSE,
  OPTIONS_KIND,
  OPTIONS_OUTCOME,
  OPTIONS_REASONS,
  OPTIONS_REMAINING,
  OPTIONS_STUDENT
};

typedef struct OptionsCursor {
  ArrayCursor array; /* numbers the rows */
  Arena arena;
  const Option *option;
  char student[ID_SIZE];
} OptionsCursor;

static int options_connect(sqlite3 *handle, void *db, int argc, const char *const *argv,
                           sqlite3_vtab **table, char **error) {
  (void)handle, (void)argc, (void)argv;
  return declared_ids_connect(
      db, "enroll_options",
      "CREATE TABLE x(lop {class_id}, course TEXT COLLATE NOCASE, kind TEXT COLLATE NOCASE,"
      " outcome TEXT, reasons TEXT, remaining INTEGER, sv HIDDEN)",
      SQLITE_VTAB_INNOCUOUS, table, error);
}

/* The student is the first argument. idxNum is 1 + the column that the second looks up, or 0. */
static int options_best_index(sqlite3_vtab *table, sqlite3_index_info *plan) {
  int student = vtab_find_equality(plan, OPTIONS_STUDENT, NULL);
  for (int i = 0; student < 0 && i < plan->nConstraint; i++) {
    if (plan->aConstraint[i].iColumn == OPTIONS_STUDENT && !plan->aConstraint[i].usable)
      return SQLITE_CONSTRAINT;
  }
  int lop = vtab_find_equality(plan, OPTIONS_LOP, ((Vtab *)table)->collations[0]);
  int narrowing = lop >= 0 ? lop : vtab_find_equality(plan, OPTIONS_COURSE, "NOCASE");
  plan->estimatedRows = lop >= 0 ? 1 : narrowing >= 0 ? 10 : 10000;
  plan->estimatedCost = 100.0 * (double)plan->estimatedRows;
  if (student < 0) return SQLITE_OK;
  plan->aConstraintUsage[student].argvIndex = 1;
  plan->aConstraintUsage[student].omit = 1;
  if (narrowing < 0) return SQLITE_OK;
  plan->aConstraintUsage[narrowing].argvIndex = 2;
  plan->idxNum = 1 + plan->aConstraint[narrowing].iColumn;
  return SQLITE_OK;
}

static int options_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
  int rc = vtab_open_cursor(sizeof(OptionsCursor), cursor);
  if (rc == SQLITE_OK) arena_init(&((OptionsCursor *)*cursor)->arena, ((Vtab *)table)->db, NULL, 0);
  return rc;
}

static int options_close(sqlite3_vtab_cursor *cursor) {
  arena_free(&((OptionsCursor *)cursor)->arena);
  return vtab_close_cursor(cursor);
}

static int options_filter(sqlite3_vtab_cursor *base, int plan, const char *plan_name, int argc,
                          sqlite3_value **argv) {
  (void)plan_name;
  OptionsCursor *cursor = (OptionsCursor *)base;
  Db *db = cursor->arena.db;
  Ledger *ledger = &connection_of(db)->ledger;
  if (!*cursor->student && !ledger->open_drafts) caller_check_schema_name(db, "enroll_options");
  arena_free(&cursor->arena);
  cursor->array.at = 0;
  cursor->option = NULL;
  const char *problem = argc ? value_read_id(db, argv[0], cursor->student)
                             : "is missing; write enroll_options('SV01')";
  if (problem) db_fail(db, SQLITE_ERROR, "sv %s", problem);
  /* SQLite tests the rows again, so a value that is no id just selects none. */
  char key[ID_SIZE];
  if (!db->rc && !(plan && value_read_id(db, argv[1], key))) {
    OptionQuery query = {cursor->student, plan == 1 + OPTIONS_LOP ? key : NULL,
                         plan == 1 + OPTIONS_COURSE ? key : NULL};
    cursor->option = options_list(ledger, &query, &cursor->arena);
    declared_ids_verify(db);
  }
  return fault_to_table(db, base->pVtab, "enroll_options");
}

static int options_next(sqlite3_vtab_cursor *cursor) {
  ((OptionsCursor *)cursor)->option = ((OptionsCursor *)cursor)->option->next;
  return array_cursor_next(cursor);
}

static int options_eof(sqlite3_vtab_cursor *cursor) {
  return !((OptionsCursor *)cursor)->option;
}

/* Outcomes are numbered in the order of their rules. */
static void return_reasons(sqlite3_context *context, unsigned reasons, bool all) {
  char json[OUTCOME_COUNT * 24], *end = json;
  for (int word = 0; reasons >> word; word++) {
    if (!(reasons & RULE(word))) continue;
    const char *text = outcome_word((Outcome)word);
    if (!all) {
      sqlite3_result_text(context, text, -1, SQLITE_STATIC);
      return;
    }
    size_t length = strlen(text);
    end[0] = end == json ? '[' : ',';
    memcpy(end + 2, text, length + 1);
    end[1] = end[2 + length] = '"';
    end += length + 3;
  }
  *end++ = ']';
  sqlite3_result_text(context, json, (int)(end - json), SQLITE_TRANSIENT);
}

static int options_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
  const OptionsCursor *cursor = (OptionsCursor *)base;
  const Option *option = cursor->option;
  if (column == OPTIONS_LOP) {
    id_column_return(context, &connection_of(cursor->arena.db)->ledger.schema.class_id,
                     option->lop);
  } else if (column == OPTIONS_REMAINING) {
    sqlite3_result_int64(context, option->remaining);
  } else if (column != OPTIONS_OUTCOME && column != OPTIONS_REASONS) {
    const char *text = column == OPTIONS_COURSE ? option->course
                       : column == OPTIONS_KIND ? option->kind
                                                : cursor->student;
    sqlite3_result_text(context, text, -1, SQLITE_TRANSIENT);
  } else if (option->reasons) {
    return_reasons(context, option->reasons, column == OPTIONS_REASONS);
  } else {
    sqlite3_result_text(context, column == OPTIONS_REASONS ? "[]" : outcome_word(OUTCOME_ENROLLED),
                        -1, SQLITE_STATIC);
  }
  return SQLITE_OK;
}

const sqlite3_module *options_module(void) {
  static const sqlite3_module module = {
      .xConnect = options_connect,
      .xBestIndex = options_best_index,
      .xDisconnect = vtab_disconnect,
      .xOpen = options_open,
      .xClose = options_close,
      .xFilter = options_filter,
      .xNext = options_next,
      .xEof = options_eof,
      .xColumn = options_column,
      .xRowid = array_cursor_rowid,
  };
  return &module;
}
