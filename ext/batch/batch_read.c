/* Reads a batch's requests from the user's query into memory. */
#include "batch/batch.h"

static sqlite3_stmt *prepare_requests(Db *db, const char *sql) {
  sqlite3_stmt *query = NULL, *second = NULL;
  const char *rest = NULL;
  if (db->rc || !db_check(db, sqlite3_prepare_v2(db->handle, sql, -1, &query, &rest))) return NULL;
  db_check(db, sqlite3_prepare_v2(db->handle, rest, -1, &second, NULL));
  int columns = sqlite3_column_count(query);
  if (second) {
    db_fail(db, SQLITE_ERROR, "select_sql must be one statement");
  } else if (!query || !sqlite3_stmt_readonly(query) || columns == 0) {
    db_fail(db, SQLITE_ERROR, "select_sql must be a read-only SELECT");
  } else if (columns != 2 && columns != 3) {
    db_fail(db, SQLITE_ERROR,
            "select_sql must return 2 or 3 columns (lop, sinh_vien, request_id), not %d", columns);
  } else if (sqlite3_bind_parameter_count(query) > 0) {
    db_fail(db, SQLITE_ERROR, "select_sql cannot have parameters; put the values in a table");
  }
  sqlite3_finalize(second);
  return query;
}

/* Returns the id, in the buffer, or else as much as can be shown of the value. */
static const char *read_batch_id(Db *db, sqlite3_value *value, char id[ID_SIZE], BatchRow *row) {
  if (!value_read_id(db, value, id)) return id;
  row->outcome = OUTCOME_INVALID;
  int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL || type == SQLITE_BLOB) return NULL;
  return sqlite3_snprintf(ID_SIZE, id, "%!.64s", db_value_text(db, value));
}

static void file_under_class(Batch *batch, BatchRow *row, const char *code) {
  BatchGroup *group = map_intern(&batch->groups, code ? code : "", sizeof *group);
  if (!group) return;
  if (group->rows++ == 0) group->number = batch->group_count++;
  row->group = group->number;
  const char *key = map_key(&group->node);
  row->lop = code && strcmp(code, key) == 0 ? key : arena_copy(&batch->arena, code);
}

static BatchRow *append_row(Batch *batch, Db *db) {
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

void batch_read(Batch *batch, Ledger *ledger, const char *sql) {
  Db *db = &ledger->db;
  arena_init(&batch->arena, db, NULL, 0);
  batch->groups = (Map){&batch->arena, ledger->schema.class_id.ignores_case, NULL};
  sqlite3_stmt *query = prepare_requests(db, sql);
  bool has_request_ids = sqlite3_column_count(query) == 3;
  for (BatchRow *row; db_step(db, query) && (row = append_row(batch, db));) {
    char id[ID_SIZE];
    file_under_class(batch, row, read_batch_id(db, sqlite3_column_value(query, 0), id, row));
    row->student =
        arena_copy(&batch->arena, read_batch_id(db, sqlite3_column_value(query, 1), id, row));
    if (has_request_ids && sqlite3_column_type(query, 2) != SQLITE_NULL) {
      row->request_id =
          arena_copy(&batch->arena, read_batch_id(db, sqlite3_column_value(query, 2), id, row));
    }
  }
  sqlite3_finalize(query);
}

void batch_free(Batch *batch) {
  arena_free(&batch->arena);
  sqlite3_free(batch->rows);
  *batch = (Batch){0};
}
