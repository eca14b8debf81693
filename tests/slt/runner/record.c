/*
** One `statement` or `query` record: running it and judging what came back.
*/
#include "record.h"

#include <stdio.h>
#include <string.h>

#include "own_names.h"
#include "pattern.h"
#include "support/support.h"

typedef struct {
  Lines rows;
  int columns; /* of the last statement that has any */
  char *error; /* "message (SQLITE_CODE)", or NULL */
} Result;

const char *after_word(const char *line, const char *word) {
  size_t length = strlen(word);
  if (strncmp(line, word, length) != 0 || (line[length] && line[length] != ' ')) return NULL;
  return line + length + strspn(line + length, " ");
}

static void add_row(Lines *rows, sqlite3_stmt *statement) {
  char *row = NULL;
  for (int i = 0; i < sqlite3_column_count(statement); i++) {
    const char *value = (const char *)sqlite3_column_text(statement, i);
    if (!value) value = "NULL";
    row = allocated(sqlite3_mprintf("%z %s", row, *value ? value : "(empty)"));
  }
  if (row) lines_split(rows, row);
  sqlite3_free(row);
}

/* Runs the first statement of `sql`, and returns the rest. */
static const char *execute_one(sqlite3 *handle, const char *sql, Result *result) {
  sqlite3_stmt *statement = NULL;
  int rc = sqlite3_prepare_v2(handle, sql, -1, &statement, &sql);
  if (statement) {
    while ((rc = sqlite3_step(statement)) == SQLITE_ROW) add_row(&result->rows, statement);
    if (sqlite3_column_count(statement)) result->columns = sqlite3_column_count(statement);
  }
  if (rc != SQLITE_OK && rc != SQLITE_DONE)
    result->error = allocated(sqlite3_mprintf("%s (%s)", sqlite3_errmsg(handle),
                                              result_code_name(sqlite3_extended_errcode(handle))));
  sqlite3_finalize(statement);
  return sql;
}

/* Each statement is translated in its turn, when the tables that it reads are there. */
static const char *execute_translated(sqlite3 *handle, const char *sql, Result *result) {
  char *one = NULL;
  do {
    int length = (int)strcspn(sql, ";");
    length += sql[length] == ';';
    one = allocated(sqlite3_mprintf("%z%.*s", one, length, sql));
    sql += length;
  } while (*sql && !sqlite3_complete(one));
  if (!strstr(one, "enroll_init") &&
      (strstr(one, "enroll") || strstr(one, "seats") || strstr(one, "BEGIN")))
    own_names_adopt(handle);
  char *translated = own_names_in_sql(handle, one);
  execute_one(handle, translated, result);
  sqlite3_free(translated);
  sqlite3_free(one);
  return sql;
}

static void restore_usual_names(char **text) {
  char *usual = usual_names_in_text(*text);
  sqlite3_free(*text);
  *text = usual;
}

static Result execute(sqlite3 *handle, const Record *record) {
  Result result = {0};
  char *text = lines_join(record->sql);
  for (const char *rest = text; *rest && !result.error;)
    rest = (record->own_names ? execute_translated : execute_one)(handle, rest, &result);
  sqlite3_free(text);
  for (int i = 0; record->own_names && i < result.rows.count; i++)
    restore_usual_names(&result.rows.line[i]);
  if (record->own_names && result.error) restore_usual_names(&result.error);
  lines_squeeze(result.rows);
  return result;
}

/* What is wrong with the rows of a query whose header goes on with `types`, or NULL. */
static const char *judge_rows(const Record *record, const char *types, const Result *result) {
  int columns = (int)strcspn(types, " ");
  const char *order = types + columns + strspn(types + columns, " ");
  if (strcmp(order, "rowsort") == 0)
    lines_sort(result->rows);
  else if (*order && strcmp(order, "nosort") != 0)
    return "unknown sort mode";
  if (columns != result->columns) return "the header does not have one type letter per column";
  lines_squeeze(record->expected);
  return lines_equal(record->expected, result->rows) ? NULL : "wrong rows";
}

/* What is wrong with the result, or NULL. */
static const char *judge(const Record *record, const Result *result, int changes) {
  const char *query = after_word(record->header, "query");
  const char *wanted = query ? query : after_word(record->header, "statement");
  const char *pattern = after_word(wanted, "error"), *count = after_word(wanted, "count");
  if (!record->sql.count) return "the record has no SQL";
  if (record->expected.count && (pattern || !query)) return "only a query can expect rows";
  if (pattern && !result->error) return "no error";
  if (pattern) return pattern_found(pattern, result->error) ? NULL : "wrong error";
  if (result->error) return "unexpected error";
  if (query) return judge_rows(record, query, result);
  if (!count) return strcmp(wanted, "ok") == 0 ? NULL : "unknown kind of statement";
  char changed[16];
  sqlite3_snprintf(sizeof changed, changed, "%d", changes);
  return strcmp(count, changed) == 0 ? NULL : "wrong number of rows changed";
}

bool record_holds(const Record *record, sqlite3 *handle) {
  Result result = execute(handle, record);
  const char *fault = judge(record, &result, sqlite3_changes(handle));
  if (fault) {
    char *header = record->header;
    if (result.error) lines_split(&result.rows, result.error);
    printf("# %s:%d: %s\n", record->path, record->line_number, fault);
    lines_show("sql", record->sql);
    lines_show("expected", record->expected.count ? record->expected : (Lines){&header, 1});
    lines_show("actual", result.rows);
    if (strstr(header, "statement count")) printf("#     count %d\n", sqlite3_changes(handle));
  }
  lines_free(result.rows);
  sqlite3_free(result.error);
  return !fault;
}
