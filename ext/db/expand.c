/* Fits our SQL to the user's tables. Only types and quoted collation names are ever spliced in. */
#include "store/schema.h"

void schema_append_type(sqlite3_str *sql, const IdColumn *column) {
  /* INT, because an INTEGER PRIMARY KEY would refuse text. */
  static const char *const types[] = {"BLOB", "TEXT", "NUMERIC", "INT", "REAL"};
  sqlite3_str_appendf(sql, "%s COLLATE \"%w\"", types[column->affinity], column->collation);
}

static bool skip_word(const char **sql, const char *word) {
  size_t length = strlen(word);
  if (strncmp(*sql, word, length) != 0) return false;
  *sql += length;
  return true;
}

char *schema_expand(Db *db, const char *sql) {
  if (db->rc) return NULL;
  const Schema *schema = &db->schema;
  sqlite3_str *expanded = sqlite3_str_new(db->handle);
  while (*sql) {
    size_t plain = strcspn(sql, "{?");
    sqlite3_str_append(expanded, sql, (int)plain);
    sql += plain;
    if (skip_word(&sql, "{class_id}")) {
      schema_append_type(expanded, &schema->class_id);
    } else if (skip_word(&sql, "{student_id}")) {
      schema_append_type(expanded, &schema->student_id);
    } else if (skip_word(&sql, "{class_collation}")) {
      sqlite3_str_appendf(expanded, "\"%w\"", schema->class_id.collation);
    } else if (skip_word(&sql, "{class_key}")) {
      sqlite3_str_appendall(expanded, schema->class_rowids ? "_rowid_" : "ma");
    } else if (skip_word(&sql, "{or_fail}")) {
      /* It overrules a table's REPLACE, which would delete seats behind the counter's back, and
      ** saves a statement journal, since the guard undoes a failure. But it also overrules the OR
      ** clauses in a user's triggers. */
      if (schema->conflict_clauses || !schema->user_triggers)
        sqlite3_str_appendall(expanded, "OR FAIL");
    } else if (skip_word(&sql, "?")) {
      /* After ANALYZE, a bare parameter can make SQLite prepare again at every binding. */
      sqlite3_str_appendall(expanded, "+?");
    } else if (*sql) {
      sqlite3_str_append(expanded, sql++, 1);
    }
  }
  return db_finish_string(db, expanded);
}
