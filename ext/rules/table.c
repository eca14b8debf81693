/* One reader for rule rows, shared by the triggers that admit them, the catalog and the audit. */
#include "rules/table.h"

int rule_table_width(const RuleTable *table) {
  int width = 0;
  while (width < FIELDS_MAX && table->fields[width].name) width++;
  return width;
}

static bool has_text(sqlite3_value *value) {
  return sqlite3_value_type(value) != SQLITE_NULL && sqlite3_value_type(value) != SQLITE_BLOB;
}

static char *describe_problem(Db *db, const RuleTable *table, sqlite3_value **values, int at,
                              const char *problem) {
  const Field *field = &table->fields[at];
  Shown shown;
  sqlite3_str *message = sqlite3_str_new(db->handle);
  sqlite3_str_appendf(message, "%s row", table->name);
  if (has_text(values[0])) {
    sqlite3_str_appendf(message, " for %s %s", table->fields[0].name,
                        value_show(db, values[0], &shown));
  }
  sqlite3_str_appendf(message, ": %s ", field->name);
  /* The problem with such an id is what it is, which need not be said twice. */
  if (!field_is_id(field->type) || has_text(values[at])) {
    sqlite3_str_appendf(message, "%s ", value_show(db, values[at], &shown));
  }
  if (problem) {
    Span text = value_span(db, values[at]);
    sqlite3_str_appendall(message, problem);
    if (field->optional && text.start == text.end) sqlite3_str_appendall(message, "; use NULL");
  } else {
    sqlite3_str_appendf(message, "is not after %s %s", field[-1].name,
                        value_show(db, values[at - 1], &shown));
  }
  return db_finish_string(db, message);
}

static char *read_row(Db *db, const RuleTable *table, sqlite3_value **values, i64 *numbers,
                      bool stored) {
  i64 previous = FIELD_NULL;
  for (int i = 0, width = rule_table_width(table); i < width; previous = numbers[i++]) {
    const Field *field = &table->fields[i];
    numbers[i] = FIELD_NULL;
    if (field->optional && sqlite3_value_type(values[i]) == SQLITE_NULL) continue;
    /* Format 1 may hold 'Logic and Proof', as the name of one course. */
    FieldType type = stored && field->type == FIELD_COURSES ? FIELD_COURSE : field->type;
    const char *problem = field_read(db, type, values[i], &numbers[i]);
    if (problem || (field->follows && numbers[i] <= previous)) {
      return describe_problem(db, table, values, i, problem);
    }
  }
  return NULL;
}

char *rule_row_problem(Db *db, const RuleTable *table, sqlite3_value **values, i64 *numbers) {
  return read_row(db, table, values, numbers, false);
}

char *stored_row_problem(Db *db, const RuleTable *table, RuleRow *row) {
  sqlite3_value *values[FIELDS_MAX] = {0};
  for (int i = rule_table_width(table) - 1; i >= 0; i--)
    values[i] = sqlite3_column_value(row->cells, i);
  return read_row(db, table, values, row->numbers, true);
}

bool stored_row_read(Db *db, const RuleTable *table, RuleRow *row) {
  char *problem = stored_row_problem(db, table, row);
  if (problem) db_fail(db, SQLITE_MISMATCH, "%s; correct that row", problem);
  sqlite3_free(problem);
  return !db->rc;
}
