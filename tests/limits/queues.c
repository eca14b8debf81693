/*
** usage: limits-queues LIBRARY
**
** The same calls on a short queue and a very long one, and a short and a very long cascade of
** promotions. The long ones may cost no more stack, and no more steps than they settle.
*/
#include <stdio.h>
#include <string.h>

#include "limits/meter.h"

enum { SHORT = 100, LONG = 100000, CASCADE = 20000, STACK_SLACK = 16 << 10 };

typedef struct Obstacle {
  const char *name;
  const char *sql; /* makes every waiter ineligible, and nobody whose id begins with NEW */
} Obstacle;

static const Obstacle obstacles[] = {
    {"lack a requisite",
     "INSERT INTO enroll_requisite VALUES ('K', 'BASE', 'passed');"
     "INSERT INTO enroll_record VALUES ('NEW1', 'BASE', 1), ('NEW2', 'BASE', 1)"},
    {"are outside a reserve",
     "INSERT INTO enroll_reserve VALUES ('HOT', 'K70', 9, NULL);"
     "INSERT INTO enroll_student VALUES ('NEW1', 'K70', NULL), ('NEW2', 'K70', NULL)"},
};

/* In order. `walks` marks what docs/limits.md says may walk the queue. */
static const struct {
  const char *sql, *answer;
  bool walks;
} calls[] = {
    {"SELECT unenroll('HOT', 'OWNER')", "dropped", true},
    {"SELECT enroll_can('HOT', 'NEW1')", "enrolled", false},
    {"SELECT remaining FROM seats WHERE lop = 'HOT'", "1", false},
    {"SELECT enroll('HOT', 'NEW1')", "enrolled", false},
    {"SELECT enroll('HOT', 'NEW2')", "full", false},
    {"SELECT enroll_wait('HOT', 'NEW2'), enroll_detail()", "waitlisted *position*", false},
    {"SELECT enroll_swap('HOT', 'OTHER', 'NEW1')", "changed", false},
    {"SELECT unenroll('HOT', 'NEW2')", "dropped", false},
    {"SELECT enroll_hold('HOT', 'NEW2', 60)", "held", false},
    {"SELECT enroll_clock(enroll_clock() + 60), enroll_sweep()", "* 1", false},
    {"SELECT enroll('OTHER', 7)", "enrolled", false},
    {"SELECT unenroll('HOT', 9)", "dropped", false},
    {"UPDATE seats SET capacity = 2 WHERE lop = 'HOT'", "", false},
    {"SELECT enroll_batch('SELECT ''HOT'', ''NEW1''')", "{\"enrolled\":1}", false},
    {"SELECT enroll_sweep()", "0", false},
    {"SELECT enroll_can('HOT', 'NEW2')", "enrolled", false},
    {"SELECT max(position) FROM enroll_waitlist", "*", true},
};

static const char *library;

static sqlite3 *open_term(void) {
  sqlite3 *handle = open_database(":memory:", CREATE_OR_OPEN, library);
  must(handle, "SELECT enroll_init(), enroll_clock(1800000000)");
  return handle;
}

static bool takes_more_steps(Cost small, Cost large, long times) {
  return large.steps > times * (small.steps + small.steps / 10);
}

static bool takes_more_stack(Cost small, Cost large) {
  return large.stack > small.stack + STACK_SLACK;
}

static void measure_queue(const Obstacle *obstacle, int waiters, Cost *costs) {
  sqlite3 *handle = open_term();
  must_format(handle,
              "BEGIN; INSERT INTO seats(lop, capacity) VALUES ('HOT', 1), ('OTHER', 5);"
              "INSERT INTO enroll_section VALUES ('HOT', 'K', NULL, NULL, NULL);"
              "SELECT enroll('HOT', 'OWNER'); SELECT max(enroll_wait('HOT', n)) FROM " NUMBERS ";"
              "%s; COMMIT",
              waiters, obstacle->sql);
  for (int i = 0; i < COUNT_OF(calls); i++) {
    costs[i] = measure_answering(handle, calls[i].sql, calls[i].answer);
  }
  char waiting[16];
  snprintf(waiting, sizeof waiting, "%d", waiters - 1);
  measure_answering(handle, "SELECT sum(waiting) FROM seats", waiting);
  if (!is_sound(handle)) bail_out("a queue of %d is unsound", waiters);
  must_close(handle);
}

static void test_queue(const Obstacle *obstacle) {
  Cost few[COUNT_OF(calls)], many[COUNT_OF(calls)];
  measure_queue(obstacle, SHORT, few);
  measure_queue(obstacle, LONG, many);
  bool flat = true, walks_show = true;
  for (int i = 0; i < COUNT_OF(calls); i++) {
    bool walked = takes_more_steps(few[i], many[i], 1);
    if (calls[i].walks) walks_show &= walked;
    if (!takes_more_steps(few[i], many[i], calls[i].walks ? LONG / SHORT : 1) &&
        !takes_more_stack(few[i], many[i])) {
      continue;
    }
    printf("# %s: from %ld to %ld steps, and from %ld to %ld bytes of stack\n", calls[i].sql,
           few[i].steps, many[i].steps, few[i].stack, many[i].stack);
    flat = false;
  }
  tap_report(flat, "%d waiters who %s are walked once, and later calls cost what they do with %d",
             LONG, obstacle->name, SHORT);
  tap_report(walks_show, "control: the count of steps shows the calls that do walk that queue");
}

/* Student n sits in class n and waits for class n - 1, of the same course. */
static Cost measure_cascade(int length) {
  sqlite3 *handle = open_term();
  must_format(handle,
              "BEGIN; INSERT INTO seats(lop, capacity) SELECT n, 1 FROM " NUMBERS ";"
              "INSERT INTO enroll_section SELECT ma, 'K', 'LT', NULL, NULL FROM lop;"
              "SELECT enroll_batch('SELECT ma, ma FROM lop');"
              "SELECT max(enroll_wait(n, n + 1)) FROM " NUMBERS "; COMMIT",
              length + 1, length);
  Cost cost = measure_answering(handle, "SELECT unenroll(1, 1)", "dropped");
  char moved[32];
  snprintf(moved, sizeof moved, "%d %d", length, length);
  measure_answering(handle, "SELECT count(*), sum(sinh_vien - lop = 1) FROM dangky", moved);
  if (!is_sound(handle)) bail_out("a cascade of %d is unsound", length);
  must_close(handle);
  return cost;
}

static void test_cascade(void) {
  Cost few = measure_cascade(SHORT), many = measure_cascade(CASCADE);
  tap_report(!takes_more_stack(few, many),
             "%d promotions in a cascade use %ld bytes of stack; %d use %ld", CASCADE, many.stack,
             SHORT, few.stack);
  tap_report(!takes_more_steps(few, many, CASCADE / SHORT),
             "%d promotions in a cascade take %ld steps each; %d take %ld", CASCADE,
             many.steps / CASCADE, SHORT, few.steps / SHORT);
}

static void nest(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  int depth = sqlite3_value_int(arguments[0]);
  if (depth > 0) must_format(sqlite3_context_db_handle(context), "SELECT nest(%d)", depth - 1);
}

static void test_stack_control(void) {
  sqlite3 *handle = open_term();
  if (sqlite3_create_function(handle, "nest", 1, SQLITE_UTF8, NULL, nest, NULL, NULL)) {
    bail_out("cannot add a function");
  }
  tap_report(
      takes_more_stack(measure(handle, "SELECT nest(1)"), measure(handle, "SELECT nest(100)")),
      "control: the measure of stack shows a function that recurses 100 deep");
  must_close(handle);
}

int main(int argc, char **argv) {
  if (argc != 2) bail_out("usage: limits-queues LIBRARY");
  library = argv[1];
  for (int i = 0; i < COUNT_OF(obstacles); i++) test_queue(&obstacles[i]);
  test_cascade();
  test_stack_control();
  return tap_status();
}
