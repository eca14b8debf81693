/* The only user of the embedded SQL. */
#include "store/install.h"

#include "db/template.h"
#include "embedded_sql.h"
#include "rules/field.h"

/* Beside a lop of the user's, dangky.lop must compare as their codes do. */
void script_create_base(Schema *schema) {
  Db *db = schema->db;
  static const char column[] = "lop       TEXT COLLATE NOCASE";
  if (!db_integer(db,
                  "SELECT 1 FROM main.sqlite_master WHERE type = 'table' AND lower(name) = 'lop'",
                  NULL)) {
    db_run_script(db, base_sql);
    return;
  }
  schema_describe_class_id(db, &schema->class_id);
  schema_define_words(schema);
  const char *at = strstr(base_sql, column);
  char *script = sqlite3_mprintf("%.*slop       {class_id}%s", (int)(at - base_sql), base_sql,
                                 at + strlen(column));
  if (!script) db_fail_memory(db);
  db_run_script(db, script);
  sqlite3_free(script);
}

/* rule-triggers.sql filled in for one table. The caller frees it. */
static char *rule_triggers(Db *db, const RuleTable *table) {
  static const char sql[] =
      "SELECT replace(replace(replace(replace(?1, '{'||'table}', ?2), '{'||'new_row}', substr(?3, 3)),"
      " '{'||'trim}', substr(?4, 3)), '{'||'untrimmed}', substr(?5, 5))";
  sqlite3_str *lists[3];
  for (int i = 0; i < COUNT_OF(lists); i++) lists[i] = sqlite3_str_new(db->handle);
  for (const Field *field = table->fields; field < table->fields + table->width; field++) {
    const char *name = field->name;
    sqlite3_str_appendf(lists[0], ", new.%s", name);
    if (field->type == FIELD_NOTE) continue;
    const char *tidy = field->type == FIELD_ID ? "enroll_rule_id" : "enroll_trim";
    sqlite3_str_appendf(lists[1], ", %s = %s(%s)", name, tidy, name);
    sqlite3_str_appendf(lists[2], " OR %s <> %s(%s) COLLATE BINARY", name, tidy, name);
  }
  char *filled[3];
  for (int i = 0; i < COUNT_OF(lists); i++) filled[i] = db_finish_string(db, lists[i]);
  sqlite3_stmt *row = db_query(db, sql,
                               PARAMS(as_text(rule_triggers_sql), as_text(table->name),
                                      as_text(filled[0]), as_text(filled[1]), as_text(filled[2])));
  char *script = row ? sqlite3_mprintf("%s", db_text(db, row, 0)) : NULL;
  if (!script) db_fail_memory(db);
  db_done(db, row);
  for (int i = 0; i < COUNT_OF(filled); i++) sqlite3_free(filled[i]);
  return script;
}

/* The caller frees it. */
static char *ledger_script(Db *db) {
  sqlite3_str *script = sqlite3_str_new(db->handle);
  sqlite3_str_appendf(script, "%s%s", ledger_sql, rules_sql);
  for (int table = 0; table < TABLE_COUNT; table++) {
    char *triggers = rule_triggers(db, rule_table((RuleTableId)table));
    sqlite3_str_appendf(script, "%s", triggers);
    sqlite3_free(triggers);
  }
  return db_finish_string(db, script);
}

void script_create_ledger(Db *db) {
  char *script = ledger_script(db);
  db_run_script(db, script);
  sqlite3_free(script);
}

/* SQLite stores "CREATE TYPE " and then a definition as it was written, from its name on. */
static void compare_object(Db *db, const char *definition, ScriptVisitor *visit, void *argument) {
  static const char sql[] = "SELECT type, substr(sql, length('CREATE  ' || type) + 1)"
                            " FROM main.sqlite_master WHERE name = ?1 COLLATE NOCASE";
  char name[ID_SIZE], type[ID_SIZE];
  sqlite3_snprintf(sizeof name, name, "%.*s", (int)strcspn(definition, " (\n"), definition);
  sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(name)));
  const char *stored = row ? db_text(db, row, 1) : NULL;
  bool same = stored && strncmp(stored, definition, strlen(stored)) == 0;
  id_copy(type, row ? db_text(db, row, 0) : NULL);
  db_done(db, row);
  if (!same && !db->rc) visit(argument, name, row ? type : NULL);
}

void script_compare(Db *db, ScriptVisitor *visit, void *argument) {
  static const char before_name[] = "IF NOT EXISTS main.";
  char *script = ledger_script(db);
  char *expanded = template_expand(db, script, NULL);
  for (const char *at = expanded; at && (at = strstr(at, before_name));) {
    at += strlen(before_name);
    compare_object(db, at, visit, argument);
  }
  sqlite3_free(expanded);
  sqlite3_free(script);
}
