/* Checks a student against dangky's foreign keys before there is a row for SQLite to check. */
#include "store/schema.h"

void schema_require_parent(const Schema *schema, const char *student) {
  static const char keys_sql[] =
      "SELECT \"table\", coalesce(\"to\","
      "  (SELECT name FROM pragma_table_info(k.\"table\", 'main') WHERE pk = 1))"
      " FROM pragma_foreign_key_list('dangky', 'main') k"
      " GROUP BY id HAVING count(*) = 1 AND lower(\"from\") = 'sinh_vien'";
  Db *db = schema->db;
  int enforced = 0;
  if (!schema->foreign_keys) return;
  db_check(db, sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_FKEY, -1, &enforced));
  for (sqlite3_stmt *key = enforced ? db_query(db, keys_sql, NULL) : NULL; key;
       key = db_next(db, key)) {
    const char *table = db_text(db, key, 0);
    sqlite3_stmt *lookup = db_prepare(db, "SELECT 1 FROM main.\"%w\" p WHERE p.\"%w\" = ?1", table,
                                      db_text(db, key, 1));
    if (!db_start(db, lookup, PARAMS(as_text(student)))) {
      db_fail(db, SQLITE_CONSTRAINT_FOREIGNKEY,
              "FOREIGN KEY constraint failed: student %Q is not in %s", student, table);
    }
    sqlite3_finalize(lookup);
  }
}
