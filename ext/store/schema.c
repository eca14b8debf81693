/* Learns the shape of lop and dangky, refuses shapes that cannot work, and notices changes. */
#include "store/schema.h"

#include "db/template.h"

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

void schema_require_same_ids(const Schema *schema) {
  Db *db = schema->db;
  if (compares_as(db, "lop", &schema->class_id) &&
      compares_as(db, "sinh_vien", &schema->student_id)) {
    return;
  }
  db_fail(db, SQLITE_MISMATCH,
          "lop.ma or dangky.sinh_vien has changed its type or collation since the first "
          "enroll_init(); change it back, or copy the rows into a new database");
}

static void describe_tables(Schema *schema) {
  Db *db = schema->db;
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

sqlite3_stmt *schema_load(Schema *schema) {
  Db *db = schema->db;
  cache_forget_all(db);
  sqlite3_stmt *survey = db_query(db, survey_sql, NULL);
  if (!survey) return NULL;
  const char *impostor = db_text(db, survey, 3);
  if (impostor) {
    db_fail(db, SQLITE_ERROR, "%s is a view or a virtual table; it must be an ordinary table",
            impostor);
  }
  describe_tables(schema);
  schema->temp_triggers =
      db_has_temp(db) &&
      db_integer(db, "SELECT 1 FROM temp.sqlite_master WHERE type = 'trigger'", NULL);
  schema->initialised = sqlite3_column_int(survey, 0);
  schema->user_triggers = sqlite3_column_int(survey, 1) || schema->temp_triggers;
  schema->conflict_clauses = sqlite3_column_int(survey, 2);
  schema->class_rowids = !schema->user_triggers && !sqlite3_column_int(survey, 4);
  schema->foreign_keys = sqlite3_column_int(survey, 5);
  schema_define_words(schema);
  return survey;
}

bool schema_query_if_unchanged(Schema *schema, const char *sql, const Param *params,
                               sqlite3_stmt **row) {
  Db *db = schema->db;
  *row = NULL;
  if (db->rc || !schema_is_loaded(schema)) return false;
  sqlite3_stmt *statement = cache_statement(db, sql);
  *row = db_start(db, statement, params);
  if (!db->rc && !sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_REPREPARE, 0)) return true;
  db_done(db, *row);
  *row = NULL;
  /* A plain error means that the query no longer fits the schema. */
  if (db->rc == SQLITE_ERROR) db_clear_error(db);
  return false;
}

sqlite3_stmt *schema_open(Schema *schema, const char *base, const char *ledger,
                          const Param *params) {
  Db *db = schema->db;
  if (db->rc) return NULL;
  sqlite3_stmt *row = NULL;
  if (schema_query_if_unchanged(schema, schema->initialised ? ledger : base, params, &row))
    return row;
  if (db->rc) return NULL;
  sqlite3_stmt *survey = schema_load(schema);
  row = db_query(db, schema->initialised ? ledger : base, params);
  db_done(db, survey);
  schema->loaded = !db->rc;
  schema->generation = db->generation;
  return row;
}

bool schema_writes_compile(const Schema *schema) {
  static const char *const writes[] = {
      "INSERT INTO main.dangky DEFAULT VALUES",
      "DELETE FROM main.dangky",
      "UPDATE main.lop SET con_lai = 0",
      "INSERT INTO main.enroll_log DEFAULT VALUES",
  };
  Db *db = schema->db;
  if (db->rc) return false;
  for (int i = 0; i < COUNT_OF(writes); i++) sqlite3_finalize(db_prepare(db, "%s", writes[i]));
  bool compile = !db->rc;
  if (db->rc == SQLITE_ERROR || db->rc == SQLITE_AUTH) db_clear_error(db);
  return compile;
}

void schema_append_type(sqlite3_str *sql, const IdColumn *column) {
  /* INT, because an INTEGER PRIMARY KEY would refuse text. */
  static const char *const types[] = {"BLOB", "TEXT", "NUMERIC", "INT", "REAL"};
  sqlite3_str_appendf(sql, "%s COLLATE \"%w\"", types[column->affinity], column->collation);
}

static const char *type_word(Schema *schema, const IdColumn *column) {
  sqlite3_str *type = sqlite3_str_new(schema->db->handle);
  schema_append_type(type, column);
  return arena_take(&schema->arena, db_finish_string(schema->db, type));
}

void schema_define_words(Schema *schema) {
  schema->db->words = NULL;
  arena_free(&schema->arena);
  arena_init(&schema->arena, schema->db, NULL, 0);
  Word words[] = {
      {"class_id", type_word(schema, &schema->class_id)},
      {"student_id", type_word(schema, &schema->student_id)},
      {"class_collation", arena_printf(&schema->arena, "\"%w\"", schema->class_id.collation)},
      {"class_key", schema->class_rowids ? "_rowid_" : "ma"},
      {"or_fail", schema->conflict_clauses || !schema->user_triggers ? "OR FAIL" : ""},
      {0},
  };
  Word *kept = arena_alloc(&schema->arena, sizeof words);
  if (kept) schema->db->words = memcpy(kept, words, sizeof words);
}

void schema_free(Schema *schema) {
  arena_free(&schema->arena);
  sqlite3_free(schema->class_id.collation);
  sqlite3_free(schema->student_id.collation);
}
