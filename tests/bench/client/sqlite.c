/* SQLite as a peer, for the extension and for hand-written SQL alike.
 *
 * "sqlite" prepares the program once. Its first statement gives the answer; the others are the
 * writes, and run only when that answer is 'enrolled'. "script" runs the program as text, for
 * whole-table work that creates tables as it goes. */

#include "client.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

enum { BUSY_MILLISECONDS = 5000, NUMBER_BYTES = 24 };

static const Options *options;
static sqlite3 *db;
static sqlite3_stmt *statements[MAX_STATEMENTS], *begin, *commit, *savepoint, *release;
static int statement_count;
static long uncommitted; /* requests in the open transaction */

static void check(int rc) {
  if (rc != SQLITE_OK) fail("SQLite", sqlite3_errmsg(db));
}

static sqlite3_stmt *prepare(const char *sql, const char **rest) {
  sqlite3_stmt *statement;
  check(sqlite3_prepare_v3(db, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, rest));
  return statement;
}

static void open_database(const Options *given) {
  options = given;
  check(sqlite3_open_v2(options->target, &db, SQLITE_OPEN_READWRITE, NULL));
  check(sqlite3_busy_timeout(db, BUSY_MILLISECONDS));
  if (options->library) {
    char *error = NULL;
    check(sqlite3_enable_load_extension(db, 1));
    if (sqlite3_load_extension(db, options->library, NULL, &error)) fail("loading", error);
  }
  if (options->settings) check(sqlite3_exec(db, options->settings, NULL, NULL, NULL));
}

static void open_prepared(const Options *given) {
  open_database(given);
  begin = prepare("BEGIN IMMEDIATE", NULL);
  commit = prepare("COMMIT", NULL);
  savepoint = prepare("SAVEPOINT request", NULL);
  release = prepare("RELEASE request", NULL);
  const char *rest = options->program;
  for (sqlite3_stmt *next; (next = prepare(rest, &rest));) {
    if (statement_count == MAX_STATEMENTS) fail("preparing", "too many statements");
    statements[statement_count++] = next;
  }
}

static void close_prepared(void) {
  sqlite3_stmt *own[] = {begin, commit, savepoint, release};
  for (size_t i = 0; i < sizeof own / sizeof(sqlite3_stmt *); i++) check(sqlite3_finalize(own[i]));
  while (statement_count) check(sqlite3_finalize(statements[--statement_count]));
  check(sqlite3_close(db));
}

static void bind(sqlite3_stmt *statement, const Request *request) {
  int wanted = sqlite3_bind_parameter_count(statement);
  for (int i = 0; i < wanted && i < request->argument_count; i++)
    check(sqlite3_bind_text(statement, i + 1, request->arguments[i], -1, SQLITE_STATIC));
}

/* False if the lock was not to be had in time. */
static bool reset(sqlite3_stmt *statement) {
  int rc = sqlite3_reset(statement);
  if (rc != SQLITE_BUSY) check(rc);
  return rc == SQLITE_OK;
}

static bool try_to_run(sqlite3_stmt *statement) {
  (void)sqlite3_step(statement); /* the reset returns its error */
  return reset(statement);
}

static void run(sqlite3_stmt *statement) {
  if (!try_to_run(statement)) check(SQLITE_BUSY);
}

/* Reads every value of every row, as a report would: numbers add up, and text by its length. */
static char *checksum(sqlite3_stmt *statement) {
  sqlite3_int64 sum = 0;
  int columns = sqlite3_column_count(statement);
  while (sqlite3_step(statement) == SQLITE_ROW) {
    sum += sqlite3_column_bytes(statement, 0);
    for (int i = 1; i < columns; i++) sum += sqlite3_column_int64(statement, i);
  }
  char text[NUMBER_BYTES];
  return copy_text(sqlite3_snprintf(sizeof text, text, "%lld", sum));
}

/* The one value that a statement selects, or for a write the number of rows it changed. */
static char *value(sqlite3_stmt *statement) {
  char changes[NUMBER_BYTES];
  if (sqlite3_step(statement) != SQLITE_ROW)
    return copy_text(sqlite3_snprintf(sizeof changes, changes, "%d", sqlite3_changes(db)));
  const char *text = (const char *)sqlite3_column_text(statement, 0);
  return copy_text(text ? text : "NULL");
}

static char *ask(const Request *request) {
  sqlite3_stmt *question = statements[request->choice];
  bind(question, request);
  char *answer = sqlite3_column_count(question) > 1 ? checksum(question) : value(question);
  if (reset(question)) return answer;
  free(answer);
  return copy_text("busy");
}

static char *ask_and_write(const Request *request) {
  if (options->savepoint) run(savepoint);
  char *answer = ask(request);
  if (statement_count > 1 && !options->menu && strcmp(answer, "enrolled") == 0) {
    for (int i = 1; i < statement_count; i++) {
      bind(statements[i], request);
      run(statements[i]);
    }
  }
  if (options->savepoint) run(release);
  return answer;
}

static void end_transaction(void) {
  if (uncommitted) run(commit);
  uncommitted = 0;
}

static char *call_prepared(const Request *request) {
  if (!options->per_transaction) return ask_and_write(request);
  if (!uncommitted && !try_to_run(begin)) return copy_text("busy");
  char *answer = ask_and_write(request);
  if (++uncommitted == options->per_transaction) end_transaction();
  return answer;
}

static int keep_value(void *context, int columns, char **values, char **names) {
  char **answer = context;
  (void)names;
  free(*answer);
  *answer = copy_text(columns && values[0] ? values[0] : "NULL");
  return 0;
}

static char *call_script(const Request *request) {
  (void)request;
  char *answer = copy_text("NULL");
  check(sqlite3_exec(db, options->program, keep_value, &answer, NULL));
  return answer;
}

const Peer sqlite_peer = {"sqlite", open_prepared, call_prepared, end_transaction, close_prepared};
const Peer script_peer = {"script", open_database, call_script, NULL, NULL};
