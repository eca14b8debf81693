/*
** One `statement` or `query` record: running it and judging what came back.
*/
#include "record.h"

#include <stdio.h>
#include <string.h>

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

static Result execute(sqlite3 *handle, Lines sql) {
  Result result = {0};
  char *text = lines_join(sql);
  for (const char *rest = text; *rest && !result.error;) {
    sqlite3_stmt *statement = NULL;
    int rc = sqlite3_prepare_v2(handle, rest, -1, &statement, &rest);
    if (statement) {
      while ((rc = sqlite3_step(statement)) == SQLITE_ROW) add_row(&result.rows, statement);
      if (sqlite3_column_count(statement)) result.columns = sqlite3_column_count(statement);
    }
    if (rc != SQLITE_OK && rc != SQLITE_DONE)
      result.error = allocated(sqlite3_mprintf("%s (%s)", sqlite3_errmsg(handle),
                                               result_code_name(sqlite3_extended_errcode(handle))));
    sqlite3_finalize(statement);
  }
  sqlite3_free(text);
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
  Result result = execute(handle, record->sql);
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
