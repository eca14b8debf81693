/* Learns from SQLite how a column compares. */
#include "store/id_column.h"

#include "values/value.h"

static bool type_contains(const char *type, const char *pattern) {
  return type && sqlite3_strlike(pattern, type, 0) == 0;
}

/* The rules of "Determination Of Column Affinity" in SQLite's manual. */
static Affinity affinity_of(const char *type) {
  if (type_contains(type, "%INT%")) return AFFINITY_INTEGER;
  if (type_contains(type, "%CHAR%") || type_contains(type, "%CLOB%") ||
      type_contains(type, "%TEXT%")) {
    return AFFINITY_TEXT;
  }
  if (!type || !*type || type_contains(type, "%BLOB%")) return AFFINITY_NONE;
  if (type_contains(type, "%REAL%") || type_contains(type, "%FLOA%") ||
      type_contains(type, "%DOUB%")) {
    return AFFINITY_REAL;
  }
  return AFFINITY_NUMERIC;
}

static bool is_strict(Db *db, const char *table) {
  sqlite3_stmt *row = db_prepare(db, "PRAGMA main.table_list(%Q)", table);
  bool strict = db_step(db, row) && sqlite3_column_int(row, 5);
  sqlite3_finalize(row);
  return strict;
}

void id_column_describe(Db *db, const char *table, const char *name, IdColumn *column) {
  const char *type = NULL, *collation = NULL;
  if (!db_has_column(db, table, name)) {
    if (db_has_column(db, table, NULL)) {
      db_fail(db, SQLITE_ERROR, "no such column: %s.%s; the table needs it", table, name);
    }
    db_fail(db, SQLITE_ERROR,
            "no such table: main.%s (a view cannot stand in); create it or run enroll_init()",
            table);
    return;
  }
  if (!column || !db_check(db, sqlite3_table_column_metadata(db->handle, "main", table, name, &type,
                                                             &collation, NULL, NULL, NULL))) {
    return;
  }
  sqlite3_free(column->collation);
  column->collation = sqlite3_mprintf("%s", collation);
  if (!column->collation) db_fail_memory(db);
  column->ignores_case = sqlite3_stricmp(collation, "NOCASE") == 0;
  column->foldable = column->ignores_case || sqlite3_stricmp(collation, "BINARY") == 0;
  column->affinity = affinity_of(type);
  if (type_contains(type, "ANY") && is_strict(db, table)) column->affinity = AFFINITY_NONE;
}

char *id_column_type(Db *db, const IdColumn *column) {
  /* INT, because an INTEGER PRIMARY KEY would refuse text. */
  static const char *const types[] = {[AFFINITY_NONE] = "BLOB",
                                      [AFFINITY_TEXT] = "TEXT",
                                      [AFFINITY_NUMERIC] = "NUMERIC",
                                      [AFFINITY_INTEGER] = "INT",
                                      [AFFINITY_REAL] = "REAL"};
  char *type = sqlite3_mprintf("%s COLLATE \"%w\"", types[column->affinity], column->collation);
  if (!type) db_fail_memory(db);
  return type;
}

void id_column_return(sqlite3_context *context, const IdColumn *column, const char *id) {
  Span digits = {id, id && id_column_is_numeric(column) ? id + strlen(id) : id};
  i64 number = 0;
  if (span_read_digits(&digits, &number) && digits.start == digits.end) {
    sqlite3_result_int64(context, number);
  } else {
    sqlite3_result_text(context, id, -1, SQLITE_TRANSIENT);
  }
}
