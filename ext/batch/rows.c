/* A batch's rows in memory, and the query that they come from. */
#include "batch/batch.h"

#include "store/draft.h"

void batch_init(Batch *batch, Ledger *ledger) {
  *batch = (Batch){0};
  arena_init(&batch->arena, &ledger->db, NULL, 0);
  batch->groups = (Map){&batch->arena, ledger->schema.class_id.ignores_case, NULL};
}

sqlite3_stmt *batch_prepare_query(Db *db, const char *sql) {
  sqlite3_stmt *query = NULL, *second = NULL;
  const char *rest = NULL;
  if (db->rc || !db_check(db, sqlite3_prepare_v2(db->handle, sql, -1, &query, &rest))) return NULL;
  db_check(db, sqlite3_prepare_v2(db->handle, rest, -1, &second, NULL));
  if (second) {
    db_fail(db, SQLITE_ERROR, "select_sql must be one statement");
  } else if (!query || !sqlite3_stmt_readonly(query) || sqlite3_column_count(query) == 0) {
    db_fail(db, SQLITE_ERROR, "select_sql must be a read-only SELECT");
  } else if (sqlite3_bind_parameter_count(query) > 0) {
    db_fail(db, SQLITE_ERROR, "select_sql cannot have parameters; put the values in a table");
  }
  sqlite3_finalize(second);
  return query;
}

static void file_under_class(Batch *batch, BatchRow *row, const char *code) {
  BatchGroup *group = map_intern(&batch->groups, code ? code : "", sizeof *group);
  if (!group) return;
  if (group->rows++ == 0) group->number = batch->group_count++;
  row->group = group->number;
  const char *key = map_key(&group->node);
  bool same = code && (!batch->groups.ignores_case || strcmp(code, key) == 0);
  row->lop = same ? key : arena_copy(&batch->arena, code);
}

static BatchRow *append_row(Batch *batch) {
  Db *db = batch->arena.db;
  if (batch->count == BATCH_MAX) {
    db_fail(db, SQLITE_TOOBIG, "a batch has at most %d rows; split it", BATCH_MAX);
    return NULL;
  }
  if (batch->count == batch->size) {
    int size = (int)smaller(batch->size + batch->size / 2 + 64, BATCH_MAX);
    BatchRow *rows = sqlite3_realloc64(batch->rows, (size_t)size * sizeof *rows);
    if (!rows) {
      db_fail_memory(db);
      return NULL;
    }
    batch->rows = rows;
    batch->size = size;
  }
  return memset(&batch->rows[batch->count++], 0, sizeof(BatchRow));
}

static BatchRow *append_ids(Batch *batch, const char *code, const char *student) {
  BatchRow *row = append_row(batch);
  if (!row) return NULL;
  file_under_class(batch, row, code);
  row->student = arena_copy(&batch->arena, student);
  return row;
}

void batch_add_answer(Batch *batch, const char *code, const char *student, Outcome outcome) {
  BatchRow *row = append_ids(batch, code, student);
  if (row) row->outcome = outcome;
}

void batch_add_enroll(Batch *batch, const Request *request) {
  BatchRow *row = append_ids(batch, request->codes[0], request->student);
  if (row) row->request_id = arena_copy(&batch->arena, request->cause.request_id);
  batch->has_request_ids |= request->cause.request_id != NULL;
}

void batch_add_request(Batch *batch, const Request *request) {
  BatchRow *row = request ? append_row(batch) : NULL;
  if (!row) return;
  const char *code = request->codes[request->adds ? request->drops : 0];
  *row = (BatchRow){.lop = code, .student = request->student, .request = request};
  batch->has_requests = true;
}

void batch_refill(Batch *batch, Ledger *ledger, void (*fill)(Batch *batch, void *argument),
                  void *argument) {
  /* The query may itself read through the extension, so no draft is open while it runs. */
  ledger_refresh(ledger);
  batch_free(batch);
  batch_init(batch, ledger);
  fill(batch, argument);
  /* A later row must not drop a waiter whom an earlier row promoted. Reading promoted nobody. */
  promoted_settle(&ledger->promoted, false);
  ledger->promoted.noting = true;
}

char *batch_count(const Batch *batch, Db *db) {
  int tally[OUTCOME_COUNT] = {0};
  for (int i = 0; i < batch->count; i++) tally[batch->rows[i].outcome]++;
  sqlite3_str *json = sqlite3_str_new(db->handle);
  sqlite3_str_appendall(json, "{");
  for (int outcome = OUTCOME_NONE + 1; outcome < OUTCOME_COUNT; outcome++) {
    if (!tally[outcome]) continue;
    sqlite3_str_appendf(json, "%s\"%s\":%d", sqlite3_str_length(json) > 1 ? "," : "",
                        outcome_word((Outcome)outcome), tally[outcome]);
  }
  sqlite3_str_appendall(json, batch->limited ? ",\"limited\":true}" : "}");
  return db_finish_string(db, json);
}

void batch_free(Batch *batch) {
  arena_free(&batch->arena);
  sqlite3_free(batch->rows);
  *batch = (Batch){0};
}
