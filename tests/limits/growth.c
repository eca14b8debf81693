/*
** usage: limits-growth LIBRARY
**
** Work whose cost could grow faster than the job. Each case runs at two sizes, and the steps that
** SQLite takes must stay flat or grow in step with the size.
*/
#include "limits/meter.h"

enum { SMALL = 100, TIMES = 10, WAITERS = 100000, HEAP_LIMIT = 80 << 20 };

/* HOT is full, and everyone in `number` waits for it. */
#define QUEUE                                                                                      \
  "INSERT INTO seats(lop, capacity) VALUES ('HOT', 1); SELECT enroll('HOT', 'OWNER');"             \
  "SELECT enroll_batch('SELECT ''HOT'', n FROM number', 'enroll_wait');"

/* HOT has a free seat, which is kept from all who wait. */
#define KEPT_SEAT                                                                                  \
  QUEUE                                                                                            \
  "INSERT INTO enroll_reserve VALUES ('HOT', 'K70', 1, NULL);"                                     \
  "INSERT INTO enroll_student VALUES ('FIRST', 'K69', NULL); SELECT unenroll('HOT', 'OWNER');"

/* SMALL is full, and one student waits for it. */
#define SHORT_QUEUE                                                                                \
  "INSERT INTO seats(lop, capacity) VALUES ('SMALL', 1);"                                          \
  "SELECT enroll('SMALL', 'OWNER'), enroll_wait('SMALL', 'NEXT');"

#define CLASSES "INSERT INTO seats(lop, capacity) SELECT n, 1 FROM number;"

typedef struct Case {
  const char *name;
  enum { FLAT, LINEAR } growth;
  const char *setup; /* the table `number` holds n from 1 to the size */
  const char *sql, *answer;
} Case;

static const Case cases[] = {
    {"a student's row, then their wait, beside a long queue", FLAT, KEPT_SEAT,
     "INSERT INTO enroll_student VALUES ('NEW', 'K69', NULL); SELECT enroll_wait('HOT', 'NEW')",
     "waitlisted"},
    {"a permit, then a wait, beside a long queue", FLAT,
     KEPT_SEAT "INSERT INTO enroll_permit VALUES ('FIRST', 'HOT', 'closed', NULL, NULL);"
               "SELECT enroll_sweep();",
     "INSERT INTO enroll_permit VALUES (7, 'HOT', 'closed', NULL, NULL);"
     "SELECT enroll_wait('HOT', 'NEW')",
     "waitlisted"},
    {"a drop that promotes, after a rule has changed, among many windows and reserves", FLAT,
     CLASSES SHORT_QUEUE
     "INSERT INTO enroll_window SELECT n, NULL, 'add', NULL, 1900000000 + n FROM number;"
     "INSERT INTO enroll_reserve SELECT n, 'K70', 1, 1900000000 + n FROM number;",
     "INSERT INTO enroll_course VALUES ('K', 3);"
     "SELECT unenroll('SMALL', 'OWNER'), enroll_can('SMALL', 'NEXT')",
     "dropped already_enrolled"},
    {"INSERT OR REPLACE INTO seats, of new classes and classes with queues in turn", LINEAR,
     CLASSES "SELECT enroll_batch('SELECT n, n FROM number UNION ALL SELECT n, -n FROM number',"
             "  'enroll_wait');"
             "INSERT INTO enroll_window SELECT n, NULL, 'add', NULL, 1900000000 + n FROM number;",
     "INSERT OR REPLACE INTO seats(lop, capacity)"
     "  SELECT n || column1, 2 FROM number CROSS JOIN (VALUES (''), ('new'));"
     "SELECT count(*) FROM enroll_waitlist",
     "0"},
    {"enroll_waitlist for one class, beside a long queue", FLAT, QUEUE SHORT_QUEUE,
     "SELECT * FROM enroll_waitlist WHERE lop = 'SMALL'", "SMALL NEXT 1"},
    {"enroll_waitlist for a long queue", LINEAR, QUEUE,
     "SELECT min(position = sinh_vien + 0) FROM enroll_waitlist WHERE lop = 'HOT'", "1"},
    {"enroll_waiting for one student near the head of a long queue", FLAT, QUEUE,
     "SELECT * FROM enroll_waiting WHERE sinh_vien = '7'", "HOT 7 7"},
    {"a call on another class, beside many blocked waiters", FLAT,
     QUEUE SHORT_QUEUE "INSERT INTO enroll_block(sinh_vien, reason) SELECT n, 'debt' FROM number;"
                       "SELECT unenroll('HOT', 'OWNER');",
     "SELECT unenroll('SMALL', 'OWNER'), enroll('SMALL', 'NEW')", "dropped full"},
    {"a seat in a pool of many classes", FLAT,
     CLASSES "INSERT INTO enroll_pool VALUES ('Hall', 2);"
             "INSERT INTO enroll_pooled SELECT n, 'Hall' FROM number; SELECT enroll(1, 'FIRST');",
     "SELECT enroll(2, 'SECOND'), enroll(3, 'THIRD')", "enrolled full"},
};

static const char *library;

static sqlite3 *open_term(int size, const char *setup) {
  sqlite3 *handle = open_database(":memory:", CREATE_OR_OPEN, library);
  must_format(handle,
              "SELECT enroll_init(), enroll_clock(1800000000);"
              "CREATE TABLE number AS SELECT n FROM " NUMBERS "; %s",
              size, setup);
  return handle;
}

static long count_steps(const Case *one, int size) {
  sqlite3 *handle = open_term(size, one->setup);
  long steps = measure_answering(handle, one->sql, one->answer).steps;
  must_close(handle);
  return steps;
}

/* A linear case is also the control: it must be seen to grow. */
static void test_growth(const Case *one) {
  long few = count_steps(one, SMALL), many = count_steps(one, SMALL * TIMES);
  long times = one->growth == LINEAR ? TIMES : 1;
  tap_report(many <= times * (few + few / 10) && many >= times * few / 2,
             "%s: %ld steps at size %d, %ld at %d", one->name, few, SMALL, many, SMALL * TIMES);
}

/* The database is in memory, so it too counts against the limit. */
static void test_walk_under_heap_limit(void) {
  sqlite3 *handle =
      open_term(WAITERS, QUEUE "INSERT INTO enroll_section VALUES ('HOT', 'K', NULL, NULL, NULL);"
                               "INSERT INTO enroll_record VALUES ('LAST', 'BASE', 1);"
                               "SELECT enroll_wait('HOT', 'LAST');"
                               "INSERT INTO enroll_requisite VALUES ('K', 'BASE', 'passed');");
  sqlite3_hard_heap_limit64(HEAP_LIMIT);
  Cost cost = measure(handle, "SELECT unenroll('HOT', 'OWNER'); SELECT sinh_vien FROM dangky");
  sqlite3_hard_heap_limit64(0);
  tap_report(sqlite3_strglob("dropped LAST", cost.reply.text) == 0 && cost.memory < HEAP_LIMIT / 10,
             "passing %,d ineligible waiters under a heap limit of %d MB takes %,ld bytes: %s",
             WAITERS, HEAP_LIMIT >> 20, cost.memory, cost.reply.text);
  must_close(handle);
}

int main(int argc, char **argv) {
  if (argc != 2) bail_out("usage: limits-growth LIBRARY");
  library = argv[1];
  for (int i = 0; i < COUNT_OF(cases); i++) test_growth(&cases[i]);
  test_walk_under_heap_limit();
  return tap_status();
}
