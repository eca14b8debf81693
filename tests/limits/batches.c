/*
** usage: limits-batches LIBRARY
**
** enroll_batch() at size: its memory, how soon it heeds an interrupt, and its limit on rows.
*/
#include <stdio.h>
#include <string.h>

#include "limits/meter.h"

enum { REQUESTS = 200000, BYTES_A_REQUEST = 200, INTERRUPTS = 5, STEPS_TO_STOP = 100 };
enum { REQUESTS_UNHEEDING = 2000 };

#define BATCH(columns) "SELECT enroll_batch('SELECT " columns " FROM request')"
#define ENDLESS "SELECT enroll_batch('SELECT ''L1'', ''SV'' FROM request, request AS again')"
#define NOTHING_WRITTEN "SELECT count(*) FROM dangky UNION ALL SELECT count(*) FROM enroll_results"

typedef struct Shape {
  const char *name, *setup, *batch;
} Shape;

static const Shape shapes[] = {
    {"on the two tables", "", BATCH("lop, sv")},
    {"for one class", "", BATCH("''L1'', sv")},
    {"with the ledger", "SELECT enroll_init()", BATCH("lop, sv")},
    {"with the ledger, rules and request ids",
     "SELECT enroll_init(), enroll_config('max_credits', 20);"
     "INSERT INTO enroll_section SELECT ma, ma, NULL, NULL, NULL FROM lop;"
     "INSERT INTO enroll_course SELECT ma, 3 FROM lop",
     BATCH("lop, sv, ''request-'' || rowid")},
};

static const char *library;
static char path[1024];

/* In a file, so that the rows written are not counted as memory. Every request can be seated. */
static sqlite3 *open_requests(const char *setup) {
  remove(path);
  sqlite3 *handle = open_database(path, CREATE_OR_OPEN, library);
  must_format(handle,
              "PRAGMA synchronous = OFF; PRAGMA cache_size = 321;"
              "CREATE TABLE lop(ma TEXT PRIMARY KEY, con_lai INTEGER NOT NULL CHECK(con_lai >= 0));"
              "CREATE TABLE dangky(lop TEXT, sinh_vien TEXT, PRIMARY KEY(lop, sinh_vien));"
              "INSERT INTO lop SELECT 'L' || n, %d FROM " NUMBERS ";"
              "CREATE TABLE request AS SELECT 'L' || (n %% 500 + 1) AS lop,"
              " 'SV' || (20270000 + n) AS sv FROM " NUMBERS "; %s",
              REQUESTS, 500, REQUESTS, setup);
  return handle;
}

static bool stops_at(sqlite3 *handle, const char *batch, long step) {
  Cost cost = measure_interrupted(handle, batch, step);
  if (cost.reply.rc != SQLITE_INTERRUPT || cost.steps > step + STEPS_TO_STOP) {
    printf("# interrupted at step %ld of %ld: %s\n", step, cost.steps, cost.reply.text);
    return false;
  }
  return sqlite3_get_autocommit(handle) && answers(handle, NOTHING_WRITTEN, "0 0") &&
         answers(handle, "PRAGMA cache_size", "321");
}

static void test_shape(const Shape *shape) {
  char all_seated[32];
  snprintf(all_seated, sizeof all_seated, "{\"enrolled\":%d}", REQUESTS);
  sqlite3 *handle = open_requests(shape->setup);
  Cost whole = measure(handle, shape->batch);
  if (strcmp(whole.reply.text, all_seated) != 0) bail_out("the batch gave %s", whole.reply.text);
  tap_report(whole.memory < BYTES_A_REQUEST * REQUESTS, "a batch %s takes %ld bytes a request",
             shape->name, whole.memory / REQUESTS);
  tap_report(answers(handle, "PRAGMA cache_size", "321"), "a batch %s gives back the cache size",
             shape->name);
  must_close(handle);

  handle = open_requests(shape->setup);
  bool stops = true;
  for (int i = 0; i < INTERRUPTS; i++) {
    stops &= stops_at(handle, shape->batch, whole.steps * (2 * i + 1) / (2 * INTERRUPTS));
  }
  tap_report(stops && is_sound(handle),
             "a batch %s stops at each of %d interrupts, writing nothing", shape->name, INTERRUPTS);
  must_close(handle);
}

/* Only a running statement notices an interrupt, and these requests need none. */
static void test_heed(sqlite3 *handle) {
  must(handle, "INSERT INTO lop VALUES ('FULL', 0)");
  Cost cost = measure(handle, BATCH("''FULL'', ''SV''"));
  tap_report(!cost.reply.rc && cost.statements >= REQUESTS / REQUESTS_UNHEEDING,
             "a batch that is refused from memory looks for an interrupt every %ld requests",
             REQUESTS / cost.statements);
}

static bool refuses_endless(sqlite3 *handle, sqlite3_int64 cap, int code, const char *message) {
  sqlite3_hard_heap_limit64(cap);
  bool refused = fails(handle, ENDLESS, code, message);
  sqlite3_hard_heap_limit64(0);
  return refused && answers(handle, NOTHING_WRITTEN, "0 0") && sqlite3_memory_used() < 8 << 20;
}

static void run_controls(sqlite3 *handle) {
  Cost cost = measure(handle, BATCH("''none'', sv || hex(zeroblob(100))"));
  tap_report(!cost.reply.rc && cost.memory >= BYTES_A_REQUEST * REQUESTS,
             "control: the measure of memory shows ids of 210 bytes");
  cost = measure_interrupted(handle, "SELECT enroll('L1', 'SV');" BATCH("lop, sv"), REQUESTS);
  tap_report(cost.reply.rc == SQLITE_INTERRUPT && !strcmp(ask(handle, NOTHING_WRITTEN).text, "1 0"),
             "control: a seat taken before the interrupt shows as written");
}

int main(int argc, char **argv) {
  if (argc != 2) bail_out("usage: limits-batches LIBRARY");
  library = argv[1];
  char *folder = scratch_create();
  snprintf(path, sizeof path, "%s/batch.db", folder);
  for (int i = 0; i < COUNT_OF(shapes); i++) test_shape(&shapes[i]);

  sqlite3 *handle = open_requests("");
  test_heed(handle);
  tap_report(refuses_endless(handle, 1 << 30, SQLITE_TOOBIG, "*at most 20000000 rows*"),
             "an endless batch is refused at its limit within 1 GiB, and gives that back");
  tap_report(refuses_endless(handle, 16 << 20, SQLITE_NOMEM, "*memory*"),
             "an endless batch fails cleanly under a cap of 16 MiB");
  run_controls(handle);
  must_close(handle);
  scratch_remove(folder);
  return tap_status();
}
