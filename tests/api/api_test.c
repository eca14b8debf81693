/*
** usage: api-test LIBRARY
**
** How the extension treats the program that hosts it: loading, closing, open cursors, interrupts,
** and how much work a read of `seats` does.
*/
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

/* Gives the fixture a connection without the extension, to load it by hand with captured_api. */
static void *start_unloaded(Fixture *fixture, sqlite3_loadext_entry *entry) {
  if (sqlite3_auto_extension((void (*)(void))capture_api)) bail_out("cannot capture the API");
  sqlite3 *handle = open_database(":memory:", SQLITE_OPEN_READWRITE, NULL);
  sqlite3_reset_auto_extension();
  /* The library keeps the table it is given, so its other user goes first. */
  if (sqlite3_close(fixture->handle)) bail_out("cannot close");
  fixture->handle = handle;
  void *library = dlopen(fixture->library, RTLD_NOW);
  if (library) *(void **)entry = dlsym(library, "sqlite3_enroll_init");
  if (!*entry) bail_out("%s", dlerror());
  return library;
}

static bool old_sqlite_is_refused(Fixture *fixture) {
  sqlite3_loadext_entry entry = NULL;
  void *library = start_unloaded(fixture, &entry);
  sqlite3 *handle = fixture->handle;
  captured_api.libversion_number = old_version_number;
  captured_api.libversion = old_version;
  char *error = NULL;
  bool refused = entry(handle, &error, &captured_api) == SQLITE_ERROR && error &&
                 strstr(error, "3.34") && strstr(error, "3.33.0") &&
                 sqlite3_exec(handle, "SELECT enroll_version()", NULL, NULL, NULL) == SQLITE_ERROR;
  sqlite3_free(error);
  return dlclose(library) == 0 && refused;
}

static long words_compared;

static int count_comparison(const char *one, const char *other, int length) {
  words_compared++;
  return sqlite3_strnicmp(one, other, length);
}

/* How many words the extension compares while it inserts this many classes in one statement. */
static long words_read(sqlite3 *handle, int classes) {
  sqlite3_str *text = sqlite3_str_new(NULL);
  sqlite3_str_appendall(text, "DELETE FROM lop; INSERT INTO seats(lop, capacity) VALUES ('A', 1)");
  for (int i = 1; i < classes; i++) sqlite3_str_appendf(text, ", ('L%d', 1)", i);
  char *sql = allocated(sqlite3_str_finish(text));
  words_compared = 0;
  execute(handle, sql);
  sqlite3_free(sql);
  return words_compared;
}

static bool text_is_read_once(Fixture *fixture) {
  sqlite3_loadext_entry entry = NULL;
  void *library = start_unloaded(fixture, &entry);
  sqlite3 *handle = fixture->handle;
  captured_api.strnicmp = count_comparison;
  if (entry(handle, NULL, &captured_api)) bail_out("cannot load");
  execute(handle, "SELECT enroll_init(); ATTACH ':memory:' AS other; BEGIN");
  long few = words_read(handle, 100), many = words_read(handle, 400);
  fixture->handle = NULL;
  return sqlite3_close(handle) == SQLITE_OK && dlclose(library) == 0 && few > 100 && many < 5 * few;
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

/* Class A has one seat, which S1 has, and S2 to S4 wait for it. */
static void queue_up(sqlite3 *handle) {
  execute(handle, "SELECT enroll_init(); INSERT INTO seats(lop, capacity) VALUES ('A', 1);"
                  "SELECT enroll_wait('A', 'S' || n) FROM numbers LIMIT 4");
}

#define ROSTER "SELECT sinh_vien FROM dangky WHERE lop = 'A'"

/* A program's loop, which drops each student that the cursor gives. */
static void drop_each(sqlite3_stmt *cursor, sqlite3_stmt *drop) {
  while (sqlite3_step(cursor) == SQLITE_ROW) {
    sqlite3_reset(drop);
    sqlite3_bind_value(drop, 1, sqlite3_column_value(cursor, 0));
    if (sqlite3_step(drop) != SQLITE_ROW) bail_out("%s", sqlite3_errmsg(sqlite3_db_handle(drop)));
  }
}

/* The last call is never reset, and the third cursor may well have the address of the first. */
static bool loop_spares_the_promoted(Fixture *fixture) {
  sqlite3 *handle = fixture->handle;
  queue_up(handle);
  sqlite3_stmt *drop = prepare(handle, "SELECT unenroll('A', ?)"),
               *cursor = prepare(handle, ROSTER);
  drop_each(cursor, drop);
  bool passed = gives(handle, ROSTER, "S2");
  drop_each(cursor, drop);
  passed &= gives(handle, ROSTER, "S3");
  sqlite3_finalize(cursor);
  cursor = prepare(handle, ROSTER);
  drop_each(cursor, drop);
  passed &= gives(handle, ROSTER, "S4");
  sqlite3_finalize(cursor);
  sqlite3_finalize(drop);
  return passed;
}

/* As Python does: the cursor is stepped once more before each row is handed out. */
static bool loop_that_reads_ahead_spares_them_too(Fixture *fixture) {
  sqlite3 *handle = fixture->handle;
  queue_up(handle);
  sqlite3_stmt *drop = prepare(handle, "SELECT unenroll('A', ?)"),
               *cursor = prepare(handle, ROSTER);
  if (sqlite3_exec(handle, "UPDATE seats SET capacity = 2", NULL, NULL, NULL) != SQLITE_OK)
    return false;
  for (bool more = sqlite3_step(cursor) == SQLITE_ROW; more;) {
    sqlite3_bind_value(drop, 1, sqlite3_column_value(cursor, 0));
    more = sqlite3_step(cursor) == SQLITE_ROW;
    sqlite3_step(drop);
    sqlite3_reset(drop);
  }
  sqlite3_finalize(cursor);
  sqlite3_finalize(drop);
  return gives(handle, "SELECT group_concat(sinh_vien) FROM dangky", "S3,S4") &&
         gives(handle, "SELECT unenroll('A', 'S4')", "dropped");
}

static bool protection_ends_with_its_cursors(Fixture *fixture) {
  sqlite3 *handle = fixture->handle;
  queue_up(handle);
  sqlite3_stmt *early = prepare(handle, "SELECT n FROM numbers"),
               *late = prepare(handle, "SELECT n FROM numbers");
  sqlite3_stmt *unreset = prepare(handle, "SELECT unenroll('A', 'S1')");
  bool passed = steps_to(early, "1") && steps_to(unreset, "dropped") && steps_to(late, "1") &&
                gives(handle, "SELECT unenroll('A', 'S2')", "not_enrolled");
  sqlite3_finalize(early);
  passed &= gives(handle, "SELECT unenroll('A', 'S2')", "dropped") &&
            gives(handle, "SELECT unenroll('A', 'S3')", "not_enrolled");
  sqlite3_finalize(late);
  sqlite3_finalize(unreset);
  return passed && gives(handle, "SELECT unenroll('A', 'S3')", "dropped");
}

static bool protection_covers_every_promotion(Fixture *fixture) {
  sqlite3 *handle = fixture->handle;
  queue_up(handle);
  execute(handle, "PRAGMA busy_timeout = 1000; SELECT enroll_config('rush', 1)");
  sqlite3_stmt *cursor = prepare(handle, "VALUES (1), (2)");
  bool passed = steps_to(cursor, "1") && gives(handle, "SELECT unenroll('A', 'S1')", "dropped");
  execute(handle, "UPDATE seats SET capacity = 2 WHERE lop = 'A'");
  passed &= gives(handle, "SELECT unenroll('A', 'S2')", "not_enrolled") &&
            gives(handle, "SELECT enroll_swap('A', 'GT1', 'S3')", "not_enrolled");
  /* A promotion that was rolled back leaves a waiter, who may leave. */
  execute(handle, "BEGIN; UPDATE seats SET capacity = 3 WHERE lop = 'A'; ROLLBACK");
  passed &= gives(handle, "SELECT unenroll('A', 'S4')", "dropped");
  /* A call that joins the queue makes this file. */
  char *queue = allocated(sqlite3_mprintf("%s-enroll", fixture->path));
  passed &= access(queue, F_OK) != 0;
  sqlite3_free(queue);
  sqlite3_finalize(cursor);
  return passed;
}

/* Unbound, this scans in the order of id. With the pattern it takes the other index, and sorts. */
static bool bound_values_are_judged(Fixture *fixture) {
  sqlite3 *handle = fixture->handle;
  execute(handle, "CREATE TABLE pupil(id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE UNIQUE);"
                  "INSERT INTO pupil VALUES (1, 'Bo'), (2, 'Ba')");
  sqlite3_stmt *call =
      prepare(handle, "SELECT enroll('GT1', id) FROM pupil WHERE name LIKE ? ORDER BY id LIMIT 1");
  sqlite3_bind_text(call, 1, "B%", -1, SQLITE_STATIC);
  bool passed =
      sqlite3_step(call) == SQLITE_ERROR && strstr(sqlite3_errmsg(handle), "before it sorts");
  sqlite3_reset(call);
  sqlite3_bind_text(call, 1, "%a", -1, SQLITE_STATIC);
  passed &= steps_to(call, "enrolled");
  sqlite3_finalize(call);
  return passed && committed_students(fixture, "1");
}

/* A paused statement that names the function does not vouch for a view, and a blob has no text. */
static bool only_the_caller_is_judged(Fixture *fixture) {
  sqlite3 *handle = fixture->handle;
  execute(handle, "CREATE TABLE photo AS SELECT x'00' AS image;"
                  "CREATE TEMP VIEW hidden AS SELECT enroll('GT1', 'SV02')");
  sqlite3_blob *blob = NULL;
  sqlite3_stmt *paused = prepare(handle, "SELECT enroll('GT1', 'SV01')");
  bool passed = sqlite3_blob_open(handle, "main", "photo", "image", 1, 0, &blob) == SQLITE_OK &&
                steps_to(paused, "enrolled") &&
                sqlite3_exec(handle, "SELECT * FROM hidden", NULL, NULL, NULL) == SQLITE_ERROR &&
                gives(handle, "SELECT enroll(ma, 'SV03') FROM lop", "enrolled");
  execute(handle, "ATTACH ':memory:' AS other; UPDATE seats SET capacity = 7");
  sqlite3_finalize(paused);
  return sqlite3_blob_close(blob) == SQLITE_OK && passed && committed_students(fixture, "2");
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
  run(library, "a statement's text is read once, not for each row", text_is_read_once);
  run(library, "a loop over a roster spares the waiters it promotes", loop_spares_the_promoted);
  run(library, "so does a loop whose driver reads a row ahead",
      loop_that_reads_ahead_spares_them_too);
  run(library, "they are spared until the cursors that were open then have ended",
      protection_ends_with_its_cursors);
  run(library, "that holds in rush mode and for a raised capacity, but not after a rollback",
      protection_covers_every_promotion);
  run(library, "a statement is judged with its bound values", bound_values_are_judged);
  run(library, "a paused call or an open blob does not confuse the judgement",
      only_the_caller_is_judged);
  return tap_status();
}
