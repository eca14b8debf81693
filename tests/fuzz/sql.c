/*
** The readers of SQL text in ext/db/, against SQLite's own parser: the authorizer hears of every
** call and every target in a statement. Statements are prepared and never run.
*/
#include <stdlib.h>
#include <string.h>

#include "db/sql_calls.h"
#include "db/sql_text.h"
#include "fuzz/fuzz.h"

typedef struct Reading {
  bool calls, writes_seats, updates_from, reads_rows, calls_in_list, sets_capacity;
} Reading;

static Reading heard;
static int calls_and_reads_heard;

static int listen(void *unused, int action, const char *first, const char *second,
                  const char *database, const char *trigger) {
  (void)unused, (void)database, (void)trigger;
  calls_and_reads_heard += action == SQLITE_FUNCTION || action == SQLITE_READ;
  heard.reads_rows |= action == SQLITE_READ || action == SQLITE_RECURSIVE;
  switch (action) {
  case SQLITE_FUNCTION:
    heard.calls |= sqlite3_stricmp(second, "enroll") == 0;
    return SQLITE_OK;
  case SQLITE_INSERT:
  case SQLITE_UPDATE:
  case SQLITE_DELETE:
    heard.sets_capacity |= second && strcmp(second, "capacity") == 0;
    heard.writes_seats |= strcmp(first, "seats") == 0;
    return strcmp(first, "seats") == 0 || strcmp(first, "lop") == 0 ? SQLITE_OK : SQLITE_DENY;
  case SQLITE_RECURSIVE:
    return SQLITE_OK;
  default:
    return action == SQLITE_SELECT || action == SQLITE_READ ? SQLITE_OK : SQLITE_DENY;
  }
}

static bool is_enroll(const Token *name, int argc) {
  return token_names(name, "enroll") && (argc == ANY_ARGC || argc == 2 || argc == 3);
}

static Reading read_text(const char *sql) {
  Calls calls = sql_find_calls(sql, is_enroll);
  return (Reading){
      calls.count > 0,  sql_writes_to(sql, "seats"),      sql_updates_from(sql),
      calls.reads_rows, calls.position == IN_SELECT_LIST, sql_assigns(sql, "capacity")};
}

static sqlite3 *open_listening(void) {
  sqlite3 *handle = open_database(":memory:", CREATE_OR_OPEN, "");
  must(handle, "CREATE TABLE lop(ma, con_lai); CREATE TABLE seats(lop, capacity)");
  if (sqlite3_set_authorizer(handle, listen, NULL)) bail_out("cannot set the authorizer");
  return handle;
}

static void compare_with_sqlite(const char *sql) {
  static sqlite3 *handle;
  if (!handle) handle = open_listening();
  sqlite3_stmt *statement = NULL;
  heard = (Reading){0};
  calls_and_reads_heard = 0;
  if (sqlite3_prepare_v2(handle, sql, -1, &statement, NULL) || !statement) return;
  Reading read = read_text(sqlite3_sql(statement));
  expect(!sql_is_lone_call(sqlite3_sql(statement), "enroll") || calls_and_reads_heard == 1,
         "a lone call is all that its statement does");
  expect(read.calls || !heard.calls, "every call is seen");
  expect(read.sets_capacity || !heard.sets_capacity, "every assignment is seen");
  if (sqlite3_stmt_readonly(statement)) {
    expect(read.reads_rows || !heard.reads_rows, "every table is seen");
  } else {
    expect(read.writes_seats == heard.writes_seats, "the target of a write is found");
  }
  if (sqlite3_finalize(statement)) bail_out("cannot finalize");
}

void fuzz_sql(Input input) {
  char *sql = terminated(input);
  char *disguised =
      allocated(sqlite3_mprintf("/* UPDATE seats FROM (enroll( */ -- WITH '\n%s", sql));
  Reading plain = read_text(sql), behind_comments = read_text(disguised);
  expect(!memcmp(&plain, &behind_comments, sizeof plain), "comments do not matter");
  compare_with_sqlite(sql);
  sqlite3_free(disguised);
  free(sql);
}
