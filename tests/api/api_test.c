/*
** usage: api-test LIBRARY
**
** How the extension treats the program that hosts it: loading, closing, open cursors, interrupts,
** and how much work a read of `seats` does.
*/
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "support/support.h"

/* For the layout of sqlite3_api_routines, without the macros that send calls through one. */
#define SQLITE_CORE
#include <sqlite3ext.h>

typedef struct {
  const char *library;
  char *path;
  sqlite3 *handle; /* a test that closes it sets it to NULL */
} Fixture;

static void execute(sqlite3 *handle, const char *sql) {
  if (sqlite3_exec(handle, sql, NULL, NULL, NULL) != SQLITE_OK)
    bail_out("%s: %s", sql, sqlite3_errmsg(handle));
}

static sqlite3_stmt *prepare(sqlite3 *handle, const char *sql) {
  sqlite3_stmt *statement = NULL;
  if (sqlite3_prepare_v2(handle, sql, -1, &statement, NULL) != SQLITE_OK)
    bail_out("%s: %s", sql, sqlite3_errmsg(handle));
  return statement;
}

static bool steps_to(sqlite3_stmt *statement, const char *expected) {
  const char *actual = sqlite3_step(statement) == SQLITE_ROW
                           ? (const char *)sqlite3_column_text(statement, 0)
                           : sqlite3_errmsg(sqlite3_db_handle(statement));
  if (actual && strcmp(actual, expected) == 0) return true;
  printf("# %s: expected %s, got %s\n", sqlite3_sql(statement), expected, actual ? actual : "NULL");
  return false;
}

static bool gives(sqlite3 *handle, const char *sql, const char *expected) {
  sqlite3_stmt *statement = prepare(handle, sql);
  bool same = steps_to(statement, expected);
  sqlite3_finalize(statement);
  return same;
}

/* The number of students in GT1, as another connection finds it once it has the write lock. */
static bool committed_students(const Fixture *fixture, const char *expected) {
  sqlite3 *other = open_database(fixture->path, SQLITE_OPEN_READWRITE, NULL);
  bool same = sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL) == SQLITE_OK &&
              gives(other, "SELECT count(*) FROM dangky WHERE lop = 'GT1'", expected);
  return sqlite3_close(other) == SQLITE_OK && same;
}

static sqlite3_api_routines captured_api;

static int capture_api(sqlite3 *handle, char **error, const sqlite3_api_routines *api) {
  (void)handle, (void)error;
  captured_api = *api;
  return SQLITE_OK;
}

static int old_version_number(void) {
  return 3033000;
}

static const char *old_version(void) {
  return "3.33.0";
}

static bool old_sqlite_is_refused(Fixture *fixture) {
  if (sqlite3_auto_extension((void (*)(void))capture_api) != SQLITE_OK) return false;
  sqlite3 *handle = open_database(":memory:", SQLITE_OPEN_READWRITE, NULL);
  sqlite3_reset_auto_extension();
  captured_api.libversion_number = old_version_number;
  captured_api.libversion = old_version;

  /* The library keeps the table it is given, so its other user goes first. */
  bool closed = sqlite3_close(fixture->handle) == SQLITE_OK;
  fixture->handle = handle;
  void *library = dlopen(fixture->library, RTLD_NOW);
  sqlite3_loadext_entry entry = NULL;
  if (library) *(void **)&entry = dlsym(library, "sqlite3_enroll_init");
  if (!entry) bail_out("%s", dlerror());

  char *error = NULL;
  bool refused = entry(handle, &error, &captured_api) == SQLITE_ERROR && error &&
                 strstr(error, "3.34") && strstr(error, "3.33.0") &&
                 sqlite3_exec(handle, "SELECT enroll_version()", NULL, NULL, NULL) == SQLITE_ERROR;
  sqlite3_free(error);
  return dlclose(library) == 0 && closed && refused;
}

static bool close_v2_leaves_no_lock(Fixture *fixture) {
  execute(fixture->handle, "BEGIN; SELECT enroll('GT1', 'SV01'); SELECT * FROM seats");
  bool closed = sqlite3_close_v2(fixture->handle) == SQLITE_OK;
  fixture->handle = NULL;
  return closed && committed_students(fixture, "0");
}

static bool host_may_finalize_everything(Fixture *fixture) {
  execute(fixture->handle, "SELECT enroll('GT1', 'SV01'); SELECT * FROM seats");
  int finalized = 0;
  for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(fixture->handle, NULL)); finalized++)
    sqlite3_finalize(statement);
  return finalized > 0;
}

/* A close that fails has already disconnected the virtual tables, and so dropped the cache. */
static bool works_after_failed_close(Fixture *fixture) {
  sqlite3_stmt *forgotten = prepare(fixture->handle, "SELECT 1");
  bool passed = gives(fixture->handle, "SELECT enroll('GT1', 'SV01')", "enrolled") &&
                sqlite3_close(fixture->handle) == SQLITE_BUSY &&
                gives(fixture->handle, "SELECT enroll('GT1', 'SV02')", "enrolled");
  sqlite3_finalize(forgotten);
  return passed;
}

static bool commits_before_it_answers(Fixture *fixture) {
  sqlite3_stmt *call = prepare(fixture->handle, "SELECT enroll('GT1', 'SV01')");
  bool passed = steps_to(call, "enrolled") && committed_students(fixture, "1");
  sqlite3_finalize(call);
  return passed;
}

static bool statements_are_reusable(Fixture *fixture) {
  sqlite3_stmt *one = prepare(fixture->handle, "SELECT enroll('GT1', 'SV01')");
  sqlite3_stmt *other = prepare(fixture->handle, "SELECT enroll('GT1', 'SV01')");
  bool passed = steps_to(one, "enrolled") && steps_to(other, "already_enrolled") &&
                sqlite3_reset(one) == SQLITE_OK && sqlite3_reset(other) == SQLITE_OK;
  execute(fixture->handle, "CREATE INDEX by_student ON dangky(sinh_vien)");
  passed = passed && steps_to(one, "already_enrolled");
  sqlite3_finalize(one);
  sqlite3_finalize(other);
  return passed;
}

static int count_call(void *count) {
  ++*(int *)count;
  return 0;
}

static int count_wait(void *count, int earlier_waits) {
  (void)earlier_waits;
  return count_call(count);
}

/* How often a call that meets a writer asks the busy handler, or -1 if it is not busy. */
static int waits(sqlite3 *handle, const char *sql) {
  int count = 0;
  sqlite3_busy_handler(handle, count_wait, &count);
  int rc = sqlite3_exec(handle, sql, NULL, NULL, NULL);
  sqlite3_busy_handler(handle, NULL, NULL);
  return rc == SQLITE_BUSY ? count : -1;
}

static bool waits_unless_reading(Fixture *fixture) {
  const char *call = "SELECT enroll('GT1', 'SV01')";
  sqlite3 *writer = open_database(fixture->path, SQLITE_OPEN_READWRITE, NULL);
  execute(writer, "BEGIN IMMEDIATE");
  bool passed = waits(fixture->handle, call) > 0;
  execute(fixture->handle, "BEGIN");
  passed &= waits(fixture->handle, call) > 0;
  execute(fixture->handle, "ROLLBACK");

  sqlite3_stmt *cursor = prepare(fixture->handle, "SELECT ma FROM lop");
  passed &= steps_to(cursor, "GT1") && waits(fixture->handle, call) == 0 &&
            strstr(sqlite3_errmsg(fixture->handle), "BEGIN IMMEDIATE");
  sqlite3_finalize(cursor);
  return sqlite3_close(writer) == SQLITE_OK && passed;
}

static void interrupt(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count, (void)arguments;
  sqlite3_interrupt(sqlite3_context_db_handle(context));
}

/* After an interrupt no statement can run, so a ROLLBACK TO could not give the seat back. */
static bool interrupt_gives_the_seat_back(Fixture *fixture) {
  sqlite3 *handle = fixture->handle;
  if (sqlite3_create_function(handle, "interrupt", 0, SQLITE_UTF8, NULL, interrupt, NULL, NULL))
    return false;
  execute(handle, "CREATE TEMP TRIGGER stop AFTER INSERT ON dangky"
                  " BEGIN SELECT interrupt() FROM numbers; END");
  return sqlite3_exec(handle, "SELECT enroll('GT1', 'SV01')", NULL, NULL, NULL) ==
             SQLITE_INTERRUPT &&
         sqlite3_get_autocommit(handle) && committed_students(fixture, "0") &&
         gives(handle, "SELECT con_lai FROM lop", "100");
}

/* The progress callbacks of a query once it is warm: a measure of the rows it visits. */
static int work(sqlite3 *handle, const char *sql) {
  int count = 0;
  execute(handle, sql);
  sqlite3_progress_handler(handle, 1, count_call, &count);
  execute(handle, sql);
  sqlite3_progress_handler(handle, 0, NULL, NULL);
  return count;
}

static bool seats_looks_classes_up(Fixture *fixture) {
  sqlite3 *handle = fixture->handle;
  execute(handle, "INSERT INTO lop SELECT n, 1 FROM numbers");
  return work(handle, "SELECT * FROM seats WHERE lop = 'GT1'") < 1000 &&
         work(handle, "SELECT * FROM seats WHERE lop IN ('GT1', '7', 'X')") < 1000 &&
         work(handle, "SELECT * FROM seats WHERE +lop = 'GT1'") > 5000;
}

static bool seats_counts_only_when_asked(Fixture *fixture) {
  sqlite3 *handle = fixture->handle;
  execute(handle, "INSERT INTO dangky SELECT 'GT1', n FROM numbers");
  return work(handle, "SELECT lop, held, waiting, remaining FROM seats") < 1000 &&
         work(handle, "SELECT enrolled FROM seats") > 5000;
}

static void run(const char *library, const char *name, bool (*test)(Fixture *)) {
  char *folder = scratch_create();
  Fixture fixture = {library, allocated(sqlite3_mprintf("%s/test.db", folder)), NULL};
  fixture.handle = open_database(fixture.path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, library);
  execute(fixture.handle,
          "PRAGMA journal_mode = WAL;"
          "CREATE TABLE lop(ma TEXT PRIMARY KEY, con_lai INTEGER);"
          "CREATE TABLE dangky(lop TEXT, sinh_vien TEXT, PRIMARY KEY(lop, sinh_vien));"
          "INSERT INTO lop VALUES ('GT1', 100);"
          "CREATE VIEW numbers AS"
          " WITH up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT 5000) SELECT n FROM up");
  bool passed = test(&fixture);
  tap_report(sqlite3_close(fixture.handle) == SQLITE_OK && passed, "%s", name);
  sqlite3_free(fixture.path);
  scratch_remove(folder);
}

int main(int argc, char **argv) {
  if (argc != 2) bail_out("usage: api-test LIBRARY");
  const char *library = argv[1];
  run(library, "SQLite 3.33 is refused with both versions named", old_sqlite_is_refused);
  run(library, "sqlite3_close_v2 rolls back and leaves no lock", close_v2_leaves_no_lock);
  run(library, "a host may finalize every statement before closing", host_may_finalize_everything);
  run(library, "a connection still works after a close that failed", works_after_failed_close);
  run(library, "a call has committed when its row is returned", commits_before_it_answers);
  run(library, "prepared calls can overlap and outlive a schema change", statements_are_reusable);
  run(library, "a call waits for the lock unless its connection is reading", waits_unless_reading);
  run(library, "an interrupt in mid-call gives the seat back", interrupt_gives_the_seat_back);
  run(library, "seats answers = and IN from the index", seats_looks_classes_up);
  run(library, "seats counts a roster only for a column that needs it",
      seats_counts_only_when_asked);
  return tap_status();
}
