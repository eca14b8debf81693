/*
** Runs SQL, checks the result and keeps the transcript.
*/
#include "script.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

static const char *const connection_names[CONNECTIONS] = {"one", "two", "three", "plain"};

static struct {
  char **texts;
  size_t count, capacity;
} pool;

static const char *keep(char *text) {
  if (pool.count == pool.capacity) {
    pool.capacity = 2 * pool.capacity + 64;
    pool.texts = allocated(realloc(pool.texts, pool.capacity * sizeof *pool.texts));
  }
  return pool.texts[pool.count++] = allocated(text);
}

const char *format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char *text = sqlite3_vmprintf(pattern, arguments);
  va_end(arguments);
  return keep(text);
}

const char *finish_text(sqlite3_str *text) {
  if (sqlite3_str_errcode(text) != SQLITE_OK) bail_out("out of memory");
  char *finished = sqlite3_str_finish(text);
  return finished ? keep(finished) : "";
}

void release_text(void) {
  while (pool.count > 0) sqlite3_free(pool.texts[--pool.count]);
}

static const char *fill_in_names(const Script *script, const char *sql) {
  static const char *const placeholders[PLACEHOLDERS] = {"@classes", "@code",  "@left",
                                                         "@roster",  "@class", "@student"};
  const char *at = strchr(sql, '@');
  for (int name = 0; at && name < PLACEHOLDERS; name++) {
    size_t length = strlen(placeholders[name]);
    if (strncmp(at, placeholders[name], length) == 0)
      return format("%.*s\"%w\"%s", (int)(at - sql), sql, script->names[name],
                    fill_in_names(script, at + length));
  }
  return sql;
}

void script_open(Script *script, const char *library) {
  *script = (Script){.folder = scratch_create(), .transcript = sqlite3_str_new(NULL)};
  const char *path = format("%s/sim.db", script->folder);
  for (int on = 0; on < CONNECTIONS; on++)
    script->handles[on] = open_database(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                                        on == PLAIN ? NULL : library);
}

void script_close(Script *script) {
  for (int on = 0; on < CONNECTIONS; on++) {
    for (int slot = 0; slot < KEPT_STATEMENTS; slot++) sqlite3_finalize(script->kept[on][slot]);
    if (sqlite3_close(script->handles[on]) != SQLITE_OK)
      bail_out("connection %s does not close", connection_names[on]);
  }
  finish_text(script->transcript);
  scratch_remove(script->folder);
  release_text();
}

static void append_row(sqlite3_str *rows, sqlite3_stmt *statement) {
  int columns = sqlite3_column_count(statement);
  for (int column = 0; column < columns; column++) {
    const char *value = (const char *)sqlite3_column_text(statement, column);
    sqlite3_str_appendall(rows, !value ? "NULL" : *value ? value : "(empty)");
    sqlite3_str_appendchar(rows, 1, column + 1 < columns ? ' ' : '\n');
  }
}

/* Where `sql` is kept, or else the first free slot. */
static sqlite3_stmt **slot_of(Script *script, const char *sql) {
  for (int slot = 0; slot < KEPT_STATEMENTS; slot++) {
    sqlite3_stmt **kept = &script->kept[script->on][slot];
    if (!*kept || strcmp(sqlite3_sql(*kept), sql) == 0) return kept;
  }
  bail_out("too many kept statements");
}

const char *script_keep(Script *script, const char *sql) {
  sql = fill_in_names(script, sql);
  sqlite3_stmt **kept = slot_of(script, sql);
  /* If it cannot be prepared, running it will say why. */
  if (!*kept) (void)sqlite3_prepare_v2(script->handles[script->on], sql, -1, kept, NULL);
  return sql;
}

static int run(sqlite3_stmt *statement, sqlite3_str *rows, Result *result) {
  while (sqlite3_step(statement) == SQLITE_ROW) append_row(rows, statement);
  result->columns = sqlite3_column_count(statement);
  return sqlite3_reset(statement);
}

Result script_peek(Script *script, const char *sql) {
  sql = fill_in_names(script, sql);
  sqlite3 *handle = script->handles[script->on];
  sqlite3_stmt *kept = *slot_of(script, sql);
  sqlite3_str *rows = sqlite3_str_new(NULL);
  Result result = {SQLITE_OK, 0, NULL};
  int rc = kept ? run(kept, rows, &result) : SQLITE_OK;
  while (!kept && *sql && rc == SQLITE_OK) {
    sqlite3_stmt *statement = NULL;
    rc = sqlite3_prepare_v2(handle, sql, -1, &statement, &sql);
    if (statement) rc = run(statement, rows, &result);
    sqlite3_finalize(statement);
  }
  result.text = finish_text(rows);
  if (rc != SQLITE_OK) {
    result.code = sqlite3_extended_errcode(handle);
    result.text = format("%s (%s)\n", sqlite3_errmsg(handle), result_code_name(result.code));
  }
  return result;
}

static void record(Script *script, const char *header, const char *sql) {
  sqlite3_str_appendf(script->transcript, "\nconnection %s\n%s\n%s\n", connection_names[script->on],
                      header, fill_in_names(script, sql));
}

void script_note(Script *script, const char *sql) {
  if (!script->mismatch) record(script, "statement ok", sql);
}

static int shown(const char *text) {
  size_t length = strcspn(text, "\n");
  return length < 200 ? (int)length : 200;
}

/* Keeps the first line that differs, as a whole roster would bury it. */
static void mismatch(Script *script, const char *sql, const char *expected, const char *actual) {
  size_t line = 0;
  for (size_t at = 0; expected[at] && expected[at] == actual[at]; at++)
    if (expected[at] == '\n') line = at + 1;
  expected += line;
  actual += line;
  script->mismatch = format("# sql:      %.*s\n# expected: %.*s\n# actual:   %.*s\n", shown(sql),
                            sql, shown(expected), expected, shown(actual), actual);
}

void expect_ok(Script *script, const char *sql) {
  if (script->mismatch) return;
  script_note(script, sql);
  Result result = script_peek(script, sql);
  if (result.code != SQLITE_OK) mismatch(script, sql, "no error", result.text);
}

void check_rows(Script *script, const char *sql, Result result, const char *rows) {
  record(script, format("query %.*c", result.columns ? result.columns : 1, 'T'), sql);
  sqlite3_str_appendf(script->transcript, "----\n%s", rows);
  if (result.code != SQLITE_OK || strcmp(result.text, rows) != 0)
    mismatch(script, sql, rows, result.text);
}

void expect_rows(Script *script, const char *sql, const char *rows) {
  if (!script->mismatch) check_rows(script, sql, script_peek(script, sql), rows);
}

void expect_value(Script *script, const char *sql, const char *value) {
  expect_rows(script, sql, format("%s\n", value));
}

void expect_error(Script *script, const char *sql, const char *words) {
  if (script->mismatch) return;
  record(script, format("statement error %s", words), sql);
  Result result = script_peek(script, sql);
  if (result.code == SQLITE_OK || !strstr(result.text, words))
    mismatch(script, sql, format("an error with %s", words), result.text);
}
