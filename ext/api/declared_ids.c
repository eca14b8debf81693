/*
** In the middle of a prepare SQLite cannot refresh its copy of the schema, and another connection
** may have created the tables since it was read. A new connection can tell, unless the file is
** encrypted: it has no key. Then we assume the tables that enroll_init() makes, and check later.
*/
#include "api/declared_ids.h"

#include "api/connection.h"
#include "api/fault.h"
#include "db/template.h"
#include "db/vtab.h"

static void describe_both_ids(Db *db, IdColumn *class_id, IdColumn *student_id) {
  schema_describe_class_id(db, class_id);
  if (student_id) schema_describe_student_id(db, student_id);
}

static void assume_usual_id(Db *db, IdColumn *column) {
  if (!column) return;
  sqlite3_free(column->collation);
  *column = (IdColumn){.affinity = AFFINITY_TEXT, .collation = sqlite3_mprintf("NOCASE")};
  if (!column->collation) db_fail_memory(db);
}

static bool is_usual_id(const IdColumn *column) {
  return column->affinity == AFFINITY_TEXT && column->ignores_case;
}

static void describe_ids(Db *db, IdColumn *class_id, IdColumn *student_id) {
  describe_both_ids(db, class_id, student_id);
  const char *file = sqlite3_db_filename(db->handle, "main");
  if (db->rc != SQLITE_ERROR || !file || !*file) return;
  sqlite3_vfs *vfs = db_vfs(db);
  Db fresh = {0};
  fresh.rc = sqlite3_open_v2(file, &fresh.handle, SQLITE_OPEN_READONLY, vfs ? vfs->zName : NULL);
  describe_both_ids(&fresh, class_id, student_id);
  if (!fresh.rc || fresh.rc == SQLITE_NOTADB) db_clear_error(db);
  if (fresh.rc == SQLITE_NOTADB) {
    connection_of(db)->assumed_ids = true;
    assume_usual_id(db, class_id);
    assume_usual_id(db, student_id);
  }
  db_clear_error(&fresh);
  db_check(db, sqlite3_close(fresh.handle));
}

int declared_ids_connect(Db *db, const char *name, const char *declaration, int trust,
                         sqlite3_vtab **table, char **error) {
  IdColumn code = {0}, student = {0};
  describe_ids(db, &code, strstr(declaration, "{student_id}") ? &student : NULL);
  char *code_type = id_column_type(db, &code), *student_type = id_column_type(db, &student);
  char *sql = template_expand(
      db, declaration, (const Word[]){{"class_id", code_type}, {"student_id", student_type}, {0}});
  if (sql) db_check(db, vtab_connect(db, sql, trust, table));
  sqlite3_free(sql);
  sqlite3_free(code_type);
  sqlite3_free(student_type);
  if (!db->rc) {
    ((Vtab *)*table)->collations[0] = code.collation;
    ((Vtab *)*table)->collations[1] = student.collation;
    return SQLITE_OK;
  }
  sqlite3_free(code.collation);
  sqlite3_free(student.collation);
  sqlite3_vtab unconnected = {0};
  int rc = fault_to_table(db, &unconnected, name);
  *error = unconnected.zErrMsg;
  return rc;
}

/* SQLite keeps a connected table's declaration for the life of the connection. */
void declared_ids_verify(Db *db) {
  const Connection *connection = connection_of(db);
  const Schema *schema = &connection->ledger.schema;
  if (!connection->assumed_ids) return;
  if (is_usual_id(&schema->class_id) && is_usual_id(&schema->student_id)) return;
  db_fail(db, SQLITE_ERROR,
          "lop.ma or dangky.sinh_vien does not compare as it did when this table was first named; "
          "open the connection again");
}
