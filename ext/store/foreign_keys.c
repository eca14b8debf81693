/* Only keys of the student's column alone are read. Any other is met when a seat is written. */
#include "store/foreign_keys.h"

#include "db/template.h"

enum { KEY_PART = 1, KEY_TABLE, KEY_FROM, KEY_TO }; /* columns of PRAGMA foreign_key_list */
enum { COLUMN_NAME = 1, COLUMN_IN_KEY = 5 };        /* and of PRAGMA table_info */

static const char *primary_key_of(Schema *schema, const char *table) {
  const char *name = NULL;
  sqlite3_stmt *column = db_prepare(schema->db, "PRAGMA main.table_info(%Q)", table);
  while (db_step(schema->db, column)) {
    if (sqlite3_column_int(column, COLUMN_IN_KEY) != 1) continue;
    name = arena_copy(&schema->arena, db_text(schema->db, column, COLUMN_NAME));
  }
  sqlite3_finalize(column);
  return name;
}

static StudentKey *read_student_key(Schema *schema, sqlite3_stmt *row) {
  Arena *arena = &schema->arena;
  const char *table = arena_copy(arena, db_text(schema->db, row, KEY_TABLE));
  const char *column = db_text(schema->db, row, KEY_TO);
  if (!column) column = primary_key_of(schema, table);
  StudentKey *key = column ? ARENA_NEW(arena, StudentKey, 1) : NULL;
  if (key) {
    *key = (StudentKey){schema->student_keys, table,
                        arena_printf(arena, "FROM main.\"%w\" p WHERE p.\"%w\" =", table, column)};
    schema->student_keys = key;
  }
  return key;
}

void foreign_keys_read(Schema *schema) {
  Db *db = schema->db;
  const StudentKey *begun = NULL;
  sqlite3_stmt *row =
      db_prepare(db, "PRAGMA main.foreign_key_list(%Q)", schema_name(schema, ROLE_ENROLLMENTS));
  while (db_step(db, row)) {
    bool is_first_part = sqlite3_column_int(row, KEY_PART) == 0;
    if (begun && !is_first_part) schema->student_keys = begun->next;
    bool of_student = sqlite3_stricmp(db_text(db, row, KEY_FROM),
                                      schema_name(schema, ROLE_ENROLLMENT_STUDENT)) == 0;
    begun = is_first_part && of_student ? read_student_key(schema, row) : NULL;
  }
  sqlite3_finalize(row);
}

bool foreign_keys_are_enforced(const Schema *schema) {
  int enforced = 0;
  if (schema->student_keys) {
    db_check(schema->db,
             sqlite3_db_config(schema->db->handle, SQLITE_DBCONFIG_ENABLE_FKEY, -1, &enforced));
  }
  return enforced;
}

const char *foreign_keys_find_lack(const Schema *schema, const char *student) {
  Db *db = schema->db;
  for (const StudentKey *key = schema->student_keys; key; key = key->next) {
    sqlite3_stmt *row =
        db_query_with(db, "SELECT 1 {search} ?1", (const Word[]){{"search", key->search}, {0}},
                      PARAMS(as_text(student)));
    db_done(db, row);
    if (!row && !db->rc) return key->table;
  }
  return NULL;
}
