/* The only user of the SQL embedded from sql/schema/. */
#include "store/script.h"

#include "db/template.h"
#include "db/token.h"
#include "embedded_sql.h"
#include "rules/rules.h"

/* Grows a text in the arena. The texts are a few lines long, and are built once. */
#define APPEND(arena, text, format, ...)                                                           \
  ((text) = arena_printf(arena, "%s" format, text, __VA_ARGS__))

static const char *expanded(Arena *arena, const char *sql, const Word *words) {
  return arena_take(arena, template_expand(arena->db, sql, words));
}

/* The field that says which class a row is of, or NULL. */
static const Field *class_field(const RuleTable *table) {
  for (int i = 0; i < rule_table_width(table); i++) {
    if (table->fields[i].type == FIELD_CLASS) return &table->fields[i];
  }
  return NULL;
}

static const char *index_statements(Arena *arena, const RuleTable *table) {
  const Field *lop = class_field(table);
  const char *sql = "";
  if (table->index) {
    APPEND(arena, sql, "CREATE INDEX IF NOT EXISTS main.%s ON %s(%s);", table->index, table->name,
           table->on);
  }
  if (lop && lop != table->fields) {
    APPEND(arena, sql, "CREATE INDEX IF NOT EXISTS main.%s_class ON %s(%s);", table->name,
           table->name, lop->name);
  }
  return sql;
}

/* A row about one student disturbs that student's waits. Any other makes every connection read the rules again. */
static const char *note_row(Arena *arena, const RuleTable *table, const char *row) {
  if (rule_table_subject(table) != FIELD_STUDENT)
    return "UPDATE enroll_state SET stamp = random();";
  const char *sql = arena_printf(arena,
                                 "UPDATE enroll_claim SET recheck_at = 0"
                                 " WHERE sinh_vien = {row}.%s AND ticket IS NOT NULL;%s",
                                 table->fields[0].name, table->after_change);
  return expanded(arena, sql, (const Word[]){{"row", row}, {0}});
}

static const char *script_of_rule_table(Arena *arena, const RuleTable *table) {
  const char *columns = "", *new_row = "", *tidy = "", *untidy = "";
  for (const Field *field = table->fields; field < table->fields + rule_table_width(table);
       field++) {
    const char *name = field->name,
               *function = field_is_id(field->type) ? "enroll_rule_id" : "enroll_trim";
    bool first = field == table->fields;
    APPEND(arena, columns, "%s\n  %s %s", first ? "" : ",", name,
           expanded(arena, field_declaration(field->type), NULL));
    APPEND(arena, new_row, ", new.%s", name);
    if (field->type == FIELD_NOTE) continue;
    APPEND(arena, tidy, "%s%s = %s(%s)", first ? "" : ", ", name, function, name);
    APPEND(arena, untidy, "%s%s <> %s(%s) COLLATE BINARY", first ? "" : " OR ", name, function,
           name);
  }
  if (table->unique) APPEND(arena, columns, ",\n  UNIQUE(%s)", table->unique);
  bool of_students = rule_table_subject(table) == FIELD_STUDENT;
  const Word words[] = {
      {"table", table->name},
      {"columns", columns},
      {"indexes", index_statements(arena, table)},
      {"new_row", new_row},
      {"tidy", tidy},
      {"untidy", untidy},
      {"note_new_row", note_row(arena, table, "new")},
      {"note_old_row", note_row(arena, table, "old")},
      {"note_row_before", of_students ? note_row(arena, table, "old") : ""},
      /* Connections remember which tables are empty. */
      {"note_first_row",
       of_students ? arena_printf(arena,
                                  "UPDATE enroll_state SET stamp = random()"
                                  " WHERE NOT EXISTS(SELECT 1 FROM %s WHERE rowid <> new.rowid);",
                                  table->name)
                   : ""},
      {0},
  };
  return expanded(arena, rule_table_sql, words);
}

char *script_of_tables(Db *db) {
  return template_expand(db, tables_sql, NULL);
}

char *script_of_ledger(Db *db) {
  Arena arena;
  arena_init(&arena, db, NULL, 0);
  const char *old_code = expanded(&arena, "old.{class_code}", NULL), *deletes = "", *tests = "";
  const RuleTable *table;
  for (int i = 0; (table = rule_table(i)); i++) {
    const Field *lop = class_field(table);
    if (!lop) continue;
    APPEND(&arena, deletes, "\n  DELETE FROM %s WHERE %s = %s;", table->name, lop->name, old_code);
    for (const Field *field = lop; field < table->fields + rule_table_width(table); field++) {
      if (field->type != FIELD_CLASS) continue;
      APPEND(&arena, tests, "\n      OR EXISTS(SELECT 1 FROM %s WHERE %s = %s)", table->name,
             field->name, old_code);
    }
  }
  sqlite3_str *script = sqlite3_str_new(db->handle);
  for (int i = 0; (table = rule_table(i)); i++) {
    sqlite3_str_appendf(script, "%s\n", script_of_rule_table(&arena, table));
  }
  sqlite3_str_appendf(
      script, "%s",
      expanded(&arena, ledger_sql,
               (const Word[]){{"delete_rule_rows", deletes}, {"or_has_rule_rows", tests}, {0}}));
  arena_free(&arena);
  return db_finish_string(db, script);
}

static bool tokens_match(const Token *a, const Token *b) {
  return a->length == b->length && (a->quote == '\'') == (b->quote == '\'') &&
         sqlite3_strnicmp(a->start, b->start, a->length) == 0;
}

/* SQLite stores CREATE, the type, and then a definition as it was written, from its name on. */
static bool is_stored_as(const char *stored_sql, Token definition) {
  Token stored = token_after(token_after((Token){.rest = stored_sql}));
  for (; token_next(&stored); token_next(&definition)) {
    if (!tokens_match(&stored, &definition)) return false;
  }
  return token_is(&definition, ";");
}

static void compare_object(Db *db, Token definition, ScriptVisitor *visit, void *argument) {
  char name[ID_SIZE], type[ID_SIZE];
  sqlite3_snprintf(sizeof name, name, "%.*s", definition.length, definition.start);
  sqlite3_stmt *row =
      db_query(db, "SELECT type, sql FROM main.sqlite_master WHERE name = ?1 COLLATE NOCASE",
               PARAMS(as_text(name)));
  const char *stored = row ? db_text(db, row, 1) : NULL;
  bool same = stored && is_stored_as(stored, definition);
  id_copy(type, row ? db_text(db, row, 0) : NULL);
  db_done(db, row);
  if (!same && !db->rc) visit(argument, name, row ? type : NULL);
}

void script_compare(Db *db, ScriptVisitor *visit, void *argument) {
  char *script = script_of_ledger(db);
  /* Only the name of what is being created follows "main." */
  for (Token token = {.rest = script ? script : ""}; token_next(&token);) {
    if (token_is(&token, "main"))
      compare_object(db, token_after(token_after(token)), visit, argument);
  }
  sqlite3_free(script);
}
