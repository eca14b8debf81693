/*
** The tokenizer in ext/db/sql_text.c, against SQLite's own parser: the authorizer hears of every
** call and every target in a statement. Statements are prepared and never run.
*/
#include <stdlib.h>
#include <string.h>

#include "db/sql_text.h"
#include "fuzz/fuzz.h"

typedef struct Reading {
  bool calls, writes_seats, updates_from, has_subquery, calls_in_subquery, sets_capacity;
} Reading;

static Reading heard;
static int calls_and_reads_heard;

static int listen(void *unused, int action, const char *first, const char *second,
                  const char *database, const char *trigger) {
  (void)unused, (void)database, (void)trigger;
  calls_and_reads_heard += action == SQLITE_FUNCTION || action == SQLITE_READ;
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
    heard.has_subquery = true;
    return SQLITE_OK;
  default:
    return action == SQLITE_SELECT || action == SQLITE_READ ? SQLITE_OK : SQLITE_DENY;
  }
}

static Reading read_text(const char *sql) {
  Subqueries subqueries = sql_find_subqueries(sql, "enroll");
  return (Reading){sql_count_calls(sql, "enroll") > 0,
                   sql_writes_to(sql, "seats"),
                   sql_updates_from(sql),
                   subqueries.count > 0,
                   subqueries.have_call,
                   sql_assigns(sql, "capacity")};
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
  expect(read.has_subquery || !heard.has_subquery, "a recursive table is seen");
  expect(read.sets_capacity || !heard.sets_capacity, "every assignment is seen");
  if (!sqlite3_stmt_readonly(statement)) {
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
