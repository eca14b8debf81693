/* Learns the shape of lop and dangky, refuses shapes that cannot work, and notices changes. */
#include "store/schema.h"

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

/* False if main has no such column in a table; a view has none. */
static bool find_column(Db *db, const char *table, const char *name, const char **type,
                        const char **collation) {
  if (db->rc) return false;
  int rc = sqlite3_table_column_metadata(db->handle, "main", table, name, type, collation, NULL,
                                         NULL, NULL);
  return rc != SQLITE_ERROR && db_check(db, rc);
}

static void describe_column(Db *db, const char *table, const char *name, IdColumn *column) {
  const char *type = NULL, *collation = NULL;
  if (!find_column(db, table, name, &type, &collation)) {
    if (find_column(db, table, NULL, NULL, NULL)) {
      db_fail(db, SQLITE_ERROR, "no such column: %s.%s; the table needs it", table, name);
    }
    db_fail(db, SQLITE_ERROR,
            "no such table: main.%s (a view cannot stand in); create it or run enroll_init()",
            table);
    return;
  }
  if (!column) return;
  sqlite3_free(column->collation);
  column->collation = sqlite3_mprintf("%s", collation);
  if (!column->collation) db_fail_memory(db);
  column->ignores_case = sqlite3_stricmp(collation, "NOCASE") == 0;
  column->foldable = column->ignores_case || sqlite3_stricmp(collation, "BINARY") == 0;
  column->affinity = affinity_of(type);
  if (type_contains(type, "ANY") && is_strict(db, table)) column->affinity = AFFINITY_NONE;
}

void schema_describe_class_id(Db *db, IdColumn *column) {
  describe_column(db, "lop", "ma", column);
}

static bool compares_as(Db *db, const char *claim_column, const IdColumn *id) {
  IdColumn copy = {0};
  describe_column(db, "enroll_claim", claim_column, &copy);
  bool same = copy.affinity == id->affinity && !sqlite3_stricmp(copy.collation, id->collation);
  sqlite3_free(copy.collation);
  return same;
}

void schema_require_same_ids(Db *db) {
  if (compares_as(db, "lop", &db->schema.class_id) &&
      compares_as(db, "sinh_vien", &db->schema.student_id)) {
    return;
  }
  db_fail(db, SQLITE_MISMATCH,
          "lop.ma or dangky.sinh_vien has changed its type or collation since the first "
          "enroll_init(); change it back, or copy the rows into a new database");
}

static void describe_tables(Db *db) {
  Schema *schema = &db->schema;
  IdColumn seat_class = {0};
  schema_describe_class_id(db, &schema->class_id);
  describe_column(db, "lop", "con_lai", NULL);
  describe_column(db, "dangky", "lop", &seat_class);
  describe_column(db, "dangky", "sinh_vien", &schema->student_id);
  sqlite3_free(seat_class.collation);

  bool numeric_code = schema->class_id.affinity >= AFFINITY_NUMERIC;
  if (numeric_code ? seat_class.affinity == AFFINITY_NONE
                   : seat_class.affinity >= AFFINITY_NUMERIC) {
    db_fail(db, SQLITE_MISMATCH,
            "dangky.lop would store a class code as another value than lop.ma does; give both "
            "the same type");
  }
  sqlite3_stmt *columns = db_prepare(db, "SELECT * FROM main.dangky");
  schema->extra_columns = columns && sqlite3_column_count(columns) > 2;
  sqlite3_finalize(columns);
}

/* Asking the file first spares a connection that has no temp database from getting one. */
bool schema_has_temp(Db *db) {
  sqlite3_file *file = NULL;
  return sqlite3_file_control(db->handle, "temp", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK;
}

bool schema_has_attached(Db *db) {
  bool attached = false;
  sqlite3_stmt *row = db_prepare(db, "PRAGMA database_list");
  while (db_step(db, row)) attached = sqlite3_column_int(row, 0) > 1;
  sqlite3_finalize(row);
  return attached;
}

static const char survey_sql[] =
    "SELECT max(type = 'table' AND lower(name) = 'enroll_state'),"
    "  max(type = 'trigger'"
    "    AND (lower(tbl_name) IN ('lop', 'dangky', 'enroll_class', 'enroll_claim', 'enroll_log',"
    "      'enroll_request'))"
    "    AND name NOT IN ('enroll_seat_added', 'enroll_seat_removed', 'enroll_seat_moved',"
    "      'enroll_class_added', 'enroll_class_removed', 'enroll_class_renamed')),"
    "  max(lower(name) IN ('lop', 'dangky') AND instr(upper(sql), 'CONFLICT')),"
    "  max(CASE WHEN lower(name) IN ('lop', 'dangky') AND type <> 'trigger' AND rootpage = 0"
    "    THEN name END),"
    "  max(lower(name) = 'lop' AND instr(upper(sql), 'ROWID')),"
    "  max(lower(name) = 'dangky' AND instr(upper(sql), 'REFERENCES'))"
    " FROM main.sqlite_master";

sqlite3_stmt *schema_load(Db *db) {
  schema_forget(db);
  Schema *schema = &db->schema;
  sqlite3_stmt *survey = db_query(db, survey_sql, NULL);
  if (!survey) return NULL;
  const char *impostor = db_text(db, survey, 3);
  if (impostor) {
    db_fail(db, SQLITE_ERROR, "%s is a view or a virtual table; it must be an ordinary table",
            impostor);
  }
  describe_tables(db);
  schema->temp_triggers =
      schema_has_temp(db) &&
      db_integer(db, "SELECT 1 FROM temp.sqlite_master WHERE type = 'trigger'", NULL);
  schema->initialised = sqlite3_column_int(survey, 0);
  schema->user_triggers = sqlite3_column_int(survey, 1) || schema->temp_triggers;
  schema->conflict_clauses = sqlite3_column_int(survey, 2);
  schema->class_rowids = !schema->user_triggers && !sqlite3_column_int(survey, 4);
  schema->foreign_keys = sqlite3_column_int(survey, 5);
  return survey;
}

bool schema_query_if_unchanged(Db *db, const char *sql, const Param *params, sqlite3_stmt **row) {
  *row = NULL;
  if (db->rc || !db->schema.loaded) return false;
  sqlite3_stmt *statement = cache_statement(db, sql);
  *row = db_start(db, statement, params);
  if (!db->rc && !sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_REPREPARE, 0)) return true;
  db_done(db, *row);
  *row = NULL;
  /* A plain error means that the query no longer fits the schema. */
  if (db->rc == SQLITE_ERROR) db_clear_error(db);
  return false;
}

sqlite3_stmt *schema_open(Db *db, const char *base, const char *ledger, const Param *params) {
  if (db->rc) return NULL;
  Schema *schema = &db->schema;
  sqlite3_stmt *row = NULL;
  if (schema_query_if_unchanged(db, schema->initialised ? ledger : base, params, &row)) return row;
  if (db->rc) return NULL;
  sqlite3_stmt *survey = schema_load(db);
  row = db_query(db, schema->initialised ? ledger : base, params);
  db_done(db, survey);
  schema->loaded = !db->rc;
  return row;
}

void schema_forget(Db *db) {
  db->schema.loaded = false;
  db->schema.generation++;
  cache_forget_idle(db);
}

void schema_free(Schema *schema) {
  sqlite3_free(schema->class_id.collation);
  sqlite3_free(schema->student_id.collation);
}
