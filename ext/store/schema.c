/* Learns the shape of the user's two tables, refuses shapes that cannot work, and notices changes. */
#include "store/schema.h"

#include "db/template.h"
#include "db/token.h"
#include "store/foreign_keys.h"
#include "store/words.h"

/* enroll_claim's ids compare as the user's do, and reading it needs no query for their names. */
static void describe_id(Db *db, const char *claim_column, Role table, Role name, IdColumn *column) {
  Names usual;
  names_use_usual(&usual);
  if (db_has_column(db, "enroll_table_name", "name")) {
    id_column_describe(db, "enroll_claim", claim_column, column);
  } else {
    id_column_describe(db, usual.of[table], usual.of[name], column);
  }
}

void schema_describe_class_id(Db *db, IdColumn *column) {
  describe_id(db, "lop", ROLE_CLASSES, ROLE_CLASS_CODE, column);
}

void schema_describe_student_id(Db *db, IdColumn *column) {
  describe_id(db, "sinh_vien", ROLE_ENROLLMENTS, ROLE_ENROLLMENT_STUDENT, column);
}

static void require_same_id(const Schema *schema, const char *claim_column, const IdColumn *id,
                            Role table, Role name) {
  IdColumn copy = {0};
  id_column_describe(schema->db, "enroll_claim", claim_column, &copy);
  if (copy.affinity != id->affinity || sqlite3_stricmp(copy.collation, id->collation) != 0) {
    db_fail(
        schema->db, SQLITE_MISMATCH,
        "%s.%s has changed its type or collation since the first enroll_init(); change it back, "
        "or copy the rows into a new database",
        schema_name(schema, table), schema_name(schema, name));
  }
  sqlite3_free(copy.collation);
}

void schema_require_same_ids(const Schema *schema) {
  require_same_id(schema, "lop", &schema->class_id, ROLE_CLASSES, ROLE_CLASS_CODE);
  require_same_id(schema, "sinh_vien", &schema->student_id, ROLE_ENROLLMENTS,
                  ROLE_ENROLLMENT_STUDENT);
}

/* The table may be WITHOUT ROWID, or have an ordinary column of that name. */
static bool has_rowids(Db *db, const char *table) {
  int is_key = 0;
  return db_has_column(db, table, "_rowid_") &&
         db_check(db, sqlite3_table_column_metadata(db->handle, "main", table, "_rowid_", NULL,
                                                    NULL, NULL, &is_key, NULL)) &&
         is_key;
}

static void describe_tables(Schema *schema) {
  Db *db = schema->db;
  const char *classes = schema_name(schema, ROLE_CLASSES),
             *code = schema_name(schema, ROLE_CLASS_CODE);
  const char *seats = schema_name(schema, ROLE_ENROLLMENTS),
             *seat_code = schema_name(schema, ROLE_ENROLLMENT_CLASS);
  IdColumn seat_class = {0};
  id_column_describe(db, classes, code, &schema->class_id);
  id_column_describe(db, classes, schema_name(schema, ROLE_SEATS_LEFT), NULL);
  id_column_describe(db, seats, seat_code, &seat_class);
  id_column_describe(db, seats, schema_name(schema, ROLE_ENROLLMENT_STUDENT), &schema->student_id);
  sqlite3_free(seat_class.collation);

  if (id_column_is_numeric(&schema->class_id) ? seat_class.affinity == AFFINITY_NONE
                                              : id_column_is_numeric(&seat_class)) {
    db_fail(
        db, SQLITE_MISMATCH,
        "%s.%s would store a class code as another value than %s.%s does; give both the same type",
        seats, seat_code, classes, code);
  }
  sqlite3_stmt *columns = db_prepare(db, "SELECT * FROM main.\"%w\"", seats);
  schema->extra_columns = columns && sqlite3_column_count(columns) > 2;
  sqlite3_finalize(columns);
  schema->class_rowids = !schema->user_triggers && has_rowids(db, classes);
}

/* No pragma tells. ON is a reserved word, so in a table's definition the two can mean nothing else. */
static bool declares_on_conflict(const char *sql) {
  for (Token token = {.rest = sql ? sql : ""}; token_next(&token);) {
    Token next = token_after(token);
    if (token_is(&token, "ON") && token_is(&next, "CONFLICT")) return true;
  }
  return false;
}

/* CREATE TRIGGER name AFTER UPDATE OF lop ON enroll_class, as in sql/rules, never fires when seats change. */
static bool only_follows_renames(const char *sql) {
  static const char *const event[] = {"AFTER", "UPDATE", "OF", "lop", "ON", "enroll_class"};
  Token token = token_after(token_after(token_after((Token){.rest = sql ? sql : ""})));
  int matched = 0;
  while (matched < COUNT_OF(event) && token_next(&token) && token_is(&token, event[matched]))
    matched++;
  return matched == COUNT_OF(event);
}

static bool is_one_of(const char *name, const char *const *names) {
  while (*names && sqlite3_stricmp(name, *names) != 0) names++;
  return *names != NULL;
}

static void add_block_view(Schema *schema, const char *database, const char *name) {
  BlockView *view = ARENA_NEW(&schema->arena, BlockView, 1), **last = &schema->block_views;
  if (!view) return;
  view->name = arena_copy(&schema->arena, name);
  view->sql = arena_printf(&schema->arena, "%s.\"%w\"", database, name);
  /* By name, so that the reason given does not depend on which view was made first. */
  while (*last && sqlite3_stricmp((*last)->name, name) < 0) last = &(*last)->next;
  view->next = *last;
  *last = view;
}

static bool is_block_view(const char *type, const char *name) {
  return sqlite3_stricmp(type, "view") == 0 &&
         sqlite3_strlike("enroll\\_block\\_%", name, '\\') == 0;
}

static void survey_main(Schema *schema) {
  static const char *const on_classes[] = {"enroll_class_added", "enroll_class_removed",
                                           "enroll_class_renamed", "enroll_class_edited", NULL};
  static const char *const on_seats[] = {"enroll_seat_added", "enroll_seat_removed",
                                         "enroll_seat_moved", "enroll_timetable", NULL};
  static const char *const written[] = {"enroll_class", "enroll_claim", "enroll_log",
                                        "enroll_request", NULL};
  Db *db = schema->db;
  int missing = COUNT_OF(on_classes) - 1 + COUNT_OF(on_seats) - 1;
  bool on_conflict = false;
  for (sqlite3_stmt *row =
           db_query(db, "SELECT type, name, tbl_name, rootpage, sql FROM main.sqlite_master", NULL);
       row; row = db_next(db, row)) {
    const char *type = db_text(db, row, 0), *name = db_text(db, row, 1),
               *table = db_text(db, row, 2);
    if (!type || !name || !table) continue;
    bool of_classes = sqlite3_stricmp(table, schema_name(schema, ROLE_CLASSES)) == 0;
    bool of_seats = sqlite3_stricmp(table, schema_name(schema, ROLE_ENROLLMENTS)) == 0;
    if ((of_classes && is_one_of(name, on_classes)) || (of_seats && is_one_of(name, on_seats))) {
      missing--;
    } else if (strcmp(type, "trigger") == 0) {
      schema->user_triggers |=
          of_classes || of_seats ||
          (is_one_of(table, written) && !only_follows_renames(db_text(db, row, 4)));
    } else if ((of_classes || of_seats) && sqlite3_column_int(row, 3) == 0) {
      db_fail(db, SQLITE_ERROR, "%s is a view or a virtual table; it must be an ordinary table",
              name);
    } else if (of_classes || of_seats) {
      on_conflict |= declares_on_conflict(db_text(db, row, 4));
    } else if (is_block_view(type, name)) {
      add_block_view(schema, "main", name);
    }
  }
  schema->conflict_clauses = on_conflict;
  schema->format = !schema->initialised                        ? 0
                   : db_has_column(db, "enroll_state", "sync") ? LEDGER_FORMAT
                                                               : 1;
  schema->outdated = schema->initialised && (schema->format < LEDGER_FORMAT || missing > 0);
}

static void survey_temp(Schema *schema) {
  Db *db = schema->db;
  for (sqlite3_stmt *row =
           db_has_temp(db) ? db_query(db, "SELECT type, name FROM temp.sqlite_master", NULL) : NULL;
       row; row = db_next(db, row)) {
    const char *type = db_text(db, row, 0), *name = db_text(db, row, 1);
    bool is_trigger = sqlite3_stricmp(type, "trigger") == 0,
         blocks = name && is_block_view(type, name);
    if (blocks) add_block_view(schema, "temp", name);
    schema->user_triggers |= is_trigger;
    schema->temp_triggers |= is_trigger || blocks;
  }
}

sqlite3_stmt *schema_load(Schema *schema) {
  Db *db = schema->db;
  if (!schema->users) {
    cache_forget_all(db);
    schema_free(schema);
  }
  sqlite3_stmt *snapshot =
      db_query(db,
               "SELECT count(*) FROM main.sqlite_master"
               " WHERE type = 'table' AND name = 'enroll_state' COLLATE NOCASE",
               NULL);
  if (!snapshot || schema->users) return snapshot;
  schema->initialised = sqlite3_column_int(snapshot, 0);
  names_read(&schema->names, db);
  survey_main(schema);
  survey_temp(schema);
  describe_tables(schema);
  foreign_keys_read(schema);
  words_define(schema);
  return snapshot;
}

bool schema_query_if_unchanged(Schema *schema, const char *sql, const Param *params,
                               sqlite3_stmt **row) {
  Db *db = schema->db;
  *row = NULL;
  if (db->rc || !schema_is_loaded(schema)) return false;
  sqlite3_stmt *statement = cache_statement(db, sql, NULL);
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
  if (schema->users) return db_query(db, schema->initialised ? ledger : base, params);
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
      "INSERT INTO main.{enrollments} DEFAULT VALUES",
      "DELETE FROM main.{enrollments}",
      "UPDATE main.{classes} SET {seats_left} = 0",
      "INSERT INTO main.enroll_log DEFAULT VALUES",
  };
  Db *db = schema->db;
  if (db->rc) return false;
  for (int i = 0; i < COUNT_OF(writes); i++) {
    char *sql = template_expand(db, writes[i], NULL);
    sqlite3_finalize(db_prepare(db, "%s", sql));
    sqlite3_free(sql);
  }
  bool compile = !db->rc;
  if (db->rc == SQLITE_ERROR || db->rc == SQLITE_AUTH) db_clear_error(db);
  return compile;
}

void schema_free(Schema *schema) {
  Db *db = schema->db;
  db->words = NULL;
  arena_free(&schema->arena);
  sqlite3_free(schema->class_id.collation);
  sqlite3_free(schema->student_id.collation);
  *schema = (Schema){.db = db, .arena.db = db};
}
