/* The functions that take a query: each row holds one call of enroll_batch(), or one wish of enroll_allocate(). */
#include "api/arguments.h"
#include "api/functions.h"
#include "batch/allocation.h"

typedef struct BatchQuery {
  Ledger *ledger;
  const char *sql;
  const Function *function;
} BatchQuery;

/* Returns the id, in the buffer, or else as much as can be shown of the value. */
static const char *show_batch_id(Db *db, sqlite3_value *value, char id[ID_SIZE]) {
  if (!value_read_id(db, value, id)) return id;
  int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL || type == SQLITE_BLOB) return NULL;
  return sqlite3_snprintf(ID_SIZE, id, "%!.64s", db_value_text(db, value));
}

static void add_row_of_query(Batch *batch, const BatchQuery *query, int width,
                             sqlite3_value **values) {
  const Signature *signature = query->function->signature;
  Db *db = &query->ledger->db;
  Arguments arguments;
  if (!arguments_read(&arguments, query->ledger, signature, width, values, true)) {
    char code[ID_SIZE], student[ID_SIZE];
    int student_at = signature_student_at(signature);
    batch_add_answer(batch, show_batch_id(db, values[student_at - 1], code),
                     show_batch_id(db, values[student_at], student), OUTCOME_INVALID);
  } else if (signature->verb == VERB_ENROLL) {
    batch_add_enroll(batch, &arguments.request);
  } else {
    batch_add_request(batch, arguments_keep(&arguments, &batch->arena));
  }
  arena_free(&arguments.arena);
}

static void read_rows_of_query(Batch *batch, void *argument) {
  const BatchQuery *query = argument;
  const Function *function = query->function;
  Db *db = &query->ledger->db;
  sqlite3_stmt *row = batch_prepare_query(db, query->sql);
  int width = sqlite3_column_count(row);
  if (width < function->fewest || width > function->most) {
    Shown columns;
    db_fail(db, SQLITE_ERROR, "select_sql must return %d or %d columns (%s, request_id), not %d",
            function->fewest, function->most, signature_show(function->signature, &columns), width);
  }
  while (db_step(db, row)) {
    sqlite3_value *values[PARAMETERS_MAX + 1] = {0};
    for (int i = 0; i < width; i++) values[i] = sqlite3_column_value(row, i);
    add_row_of_query(batch, query, width, values);
  }
  sqlite3_finalize(row);
}

static const Function *read_batch_function(Call *call) {
  char name[ID_SIZE] = "enroll";
  if (call->argc > 1 && !call_read_id(call, 1, "function", name)) return NULL;
  const Function *function =
      function_named(&(Token){.start = name, .length = (int)strlen(name)}, NULL);
  if (function && function->signature) return function;
  call_accept(call, 1, "function",
              "does not change a student's seats; name one that does, such as 'unenroll'");
  return NULL;
}

static const char *read_select_sql(Call *call) {
  sqlite3_value *text = call->argv[0];
  const char *sql = sqlite3_value_type(text) == SQLITE_TEXT ? db_value_text(call->db, text) : NULL;
  call_accept(call, 0, "select_sql", sql ? NULL : "is not the text of a SELECT");
  return sql;
}

/* The last batch has stayed readable until now, so the query could select from enroll_results. */
static void keep_last_batch(Call *call, const Batch *batch) {
  batch_free(&call->connection->last_batch);
  call->connection->last_batch = *batch;
}

void sql_enroll_batch(Call *call) {
  const char *sql = read_select_sql(call);
  BatchQuery query = {call->ledger, sql, read_batch_function(call)};
  Batch batch = {0};
  if (!call->db->rc) {
    call_return_text(call, batch_run(&batch, call->ledger, read_rows_of_query, &query));
  }
  keep_last_batch(call, &batch);
}

/* Its row shows the wish as it was given. */
static void add_wish_of_query(Batch *batch, Ledger *ledger, sqlite3_value *student,
                              sqlite3_value *wish) {
  static const Signature signature = {VERB_COURSES,
                                      {{"wish", argument_wish}, {"sinh_vien", argument_student}}};
  Db *db = &ledger->db;
  Arguments arguments;
  if (arguments_read(&arguments, ledger, &signature, 2, (sqlite3_value *[]){wish, student}, true)) {
    batch_add_request(batch, arguments_keep(&arguments, &batch->arena));
    if (arguments.request.ranks && !db->rc)
      batch->rows[batch->count - 1].lop = arena_copy(&batch->arena, db_value_text(db, wish));
  } else {
    char code[ID_SIZE], id[ID_SIZE];
    batch_add_answer(batch, show_batch_id(db, wish, code), show_batch_id(db, student, id),
                     OUTCOME_INVALID);
  }
  arena_free(&arguments.arena);
}

static int read_tier(Db *db, sqlite3_value *value, int previous) {
  i64 tier = 0;
  Shown shown;
  const char *problem = value_read_count(db, value, &tier);
  if (!problem && tier < previous)
    problem = "comes after a higher one; begin the ORDER BY with tier";
  if (problem) db_fail(db, SQLITE_ERROR, "tier %s %s", value_show(db, value, &shown), problem);
  return (int)tier;
}

static void read_wishes_of_query(Batch *batch, void *argument) {
  const BatchQuery *query = argument;
  Db *db = &query->ledger->db;
  sqlite3_stmt *row = batch_prepare_query(db, query->sql);
  int width = sqlite3_column_count(row), tier = 0;
  const char *third = width == 3 ? sqlite3_column_name(row, 2) : "";
  if (!third) db_fail_memory(db);
  bool has_tiers = third && sqlite3_stricmp(third, "tier") == 0;
  if (width != 2 && !has_tiers) {
    db_fail(
        db, SQLITE_ERROR,
        "select_sql must return 2 columns (sinh_vien, wish), not %d; a third must be named tier",
        width);
  }
  while (db_step(db, row)) {
    if (has_tiers) tier = read_tier(db, sqlite3_column_value(row, 2), tier);
    add_wish_of_query(batch, query->ledger, sqlite3_column_value(row, 0),
                      sqlite3_column_value(row, 1));
    if (!db->rc) batch->rows[batch->count - 1].group = tier;
  }
  sqlite3_finalize(row);
}

void sql_enroll_allocate(Call *call) {
  BatchQuery query = {call->ledger, read_select_sql(call), NULL};
  Batch batch = {0};
  if (!call->db->rc) {
    call_return_text(call, allocation_run(&batch, call->ledger, read_wishes_of_query, &query));
  }
  keep_last_batch(call, &batch);
}
