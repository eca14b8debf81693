/*
** usage: limits-refusals LIBRARY
**
** The limits in docs/limits.md. Input at a limit is taken. Input just past it, and far past it, is
** refused in a few steps and under a cap on memory, by a message that names the limit, and nothing
** is changed. The limit on a batch is in batches.c.
*/
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "limits/meter.h"

enum { MEMORY_CAP = 4 << 20, STEPS_MAX = 2000, TEXT_MAX = 32 << 20 };

/* SQLite parses a list to count it, and makes several copies of a value before a trigger sees it. */
enum { LIST_CAP = 48 << 20, STORED_TEXT_MAX = 256 << 10 };

#define TOO_MANY_CLASSES "*more than 1000 classes*"

typedef struct Limit {
  const char *message; /* a GLOB pattern */
  const char *last, *past[4];
  const char *uses[16]; /* statements in which %s stands for the value */
} Limit;

static const Limit limits[] = {
    {"*longer than 256 bytes*",
     "text(256, '', 'x', '')",
     {"text(257, '', 'x', '')", "text(258, '', 'é', '')", "text(32e6, '', 'x', '')"},
     {"SELECT enroll(%s, 'SV')", "SELECT enroll('A', %s)", "SELECT enroll('A', 'SV', %s)",
      "SELECT unenroll('A', %s)", "SELECT enroll_swap('A', %s, 'SV')",
      "SELECT enroll_wait('A', %s)", "SELECT enroll_hold('A', %s, 60)",
      "SELECT enroll_can('A', %s)", "SELECT enroll_all('[\"A\"]', %s)",
      "INSERT INTO seats(lop, capacity) VALUES (%s, 1)",
      "INSERT INTO enroll_section VALUES ('A', %s, NULL, NULL, NULL)",
      "INSERT INTO enroll_section VALUES ('A', 'K', %s, NULL, NULL)",
      "INSERT INTO enroll_student VALUES ('SV', %s, NULL)"}},
    {"*longer than 256 bytes*",
     "text(260, '[\"', 'x', '\"]')",
     {"text(261, '[\"', 'x', '\"]')", "text(5e5, '[\"', 'x', '\"]')"},
     {"SELECT enroll_all(%s, 'SV')"}},
    {"*too large to be exact*",
     "9007199254740991.0",
     {"9007199254740992.0", "-9007199254740992.0", "9e999"},
     {"SELECT enroll(%s, 'SV')", "SELECT enroll('A', %s)", "SELECT enroll('A', 'SV', %s)"}},
    {"*is a fraction*", "1.0", {"1.5", "1e-300"}, {"SELECT enroll('A', %s)"}},
    {TOO_MANY_CLASSES,
     "text(2001, '[', '1,', '1]')",
     {"text(2003, '[', '1,', '1]')", "text(2000001, '[', '1,', '1]')"},
     {"SELECT enroll_all(%s, 'SV')", "SELECT enroll_change(%s, '[\"A\"]', 'SV')",
      "SELECT enroll_change('[\"A\"]', %s, 'SV')"}},
    {"*2 MiB*",
     "text(2 << 20, '[1', ' ', ']')",
     {"text((2 << 20) + 1, '[1', ' ', ']')", "text(32e6, '', '[', '')",
      "text(32000001, '[', '1,', '1]')"},
     {"SELECT enroll_all(%s, 'SV')"}},
    {"*1000000000*",
     "1000000000",
     {"1000000001", "9223372036854775807", "9e999", "text(32e6, '', '9', '')"},
     {"UPDATE seats SET capacity = %s", "INSERT INTO seats(lop, capacity) VALUES ('B', %s)",
      "INSERT INTO enroll_reserve VALUES ('A', 'K70', %s, NULL)",
      "SELECT enroll_hold('A', 'SV', %s)", "SELECT enroll_config('offer_seconds', %s)"}},
    {"*under 1000000*",
     "999999.999999",
     {"1000000", "9e999", "text(32e6, '', '9', '')"},
     {"INSERT INTO enroll_course VALUES ('K', %s)",
      "INSERT INTO enroll_student VALUES ('SV', NULL, %s)",
      "SELECT enroll_config('max_credits', %s)"}},
    {"*1 to 63*",
     "'1-63'",
     {"64", "'0-1'", "'1-999999999999999999'", "text(32e6, '', '1,', '64')"},
     {"INSERT INTO enroll_meeting VALUES ('A', 'Mon', '7h', '9h', %s)"}},
    {"*1970 to 9999*",
     "'9999-12-31T23:59:59Z'",
     {"253402300800", "'9999-12-31T23:59:59-00:01'", "'1969-12-31T23:59:59Z'", "1800000000000"},
     {"SELECT enroll_clock(%s)", "INSERT INTO enroll_window VALUES (NULL, NULL, 'add', %s, NULL)",
      "INSERT INTO enroll_reserve VALUES ('A', 'K70', 1, %s)"}},
};

static size_t longest_text = TEXT_MAX;

/* text(size, head, filling, tail) lies outside SQLite's heap, as a host's own string would. */
static void make_text(sqlite3_context *context, int count, sqlite3_value **arguments) {
  static char text[TEXT_MAX + 1];
  (void)count;
  size_t size = (size_t)sqlite3_value_int(arguments[0]);
  if (size > longest_text) size = longest_text;
  const char *filling = (const char *)sqlite3_value_text(arguments[2]);
  const char *tail = (const char *)sqlite3_value_text(arguments[3]);
  char *next = stpcpy(text, (const char *)sqlite3_value_text(arguments[1]));
  size_t done = (size_t)(stpcpy(next, filling) - next);
  size_t room = size - (size_t)(next - text) - strlen(tail);
  for (; done < room; done *= 2) memcpy(next + done, next, done < room - done ? done : room - done);
  memcpy(next + room, tail, strlen(tail) + 1);
  sqlite3_result_text(context, text, -1, SQLITE_STATIC);
}

static Reply last_reply;

/* NULL, or how the statement falls short of a good refusal. */
static const char *judge_refusal(sqlite3 *handle, const char *sql, const char *message) {
  int changes = sqlite3_total_changes(handle);
  int cap = !strcmp(message, TOO_MANY_CLASSES) ? LIST_CAP : MEMORY_CAP;
  longest_text = sqlite3_strglob("SELECT*", sql) ? STORED_TEXT_MAX : TEXT_MAX;
  sqlite3_hard_heap_limit64(sqlite3_memory_used() + cap);
  Cost cost = measure(handle, sql);
  sqlite3_hard_heap_limit64(0);
  longest_text = TEXT_MAX;
  last_reply = cost.reply;
  if (!cost.reply.rc) return "is accepted";
  if (cost.reply.rc == SQLITE_NOMEM) return "runs out of memory";
  if (sqlite3_strglob(message, cost.reply.text) != 0) return "does not name the limit";
  if (cost.steps > STEPS_MAX) return "takes too many steps";
  return sqlite3_total_changes(handle) != changes ? "changes something" : NULL;
}

static bool holds_in(sqlite3 *handle, const Limit *limit, const char *use) {
  char sql[400];
  sqlite3_snprintf(sizeof sql, sql, use, limit->last);
  must(handle, "BEGIN");
  bool holds = answers(handle, sql, "*");
  must(handle, "ROLLBACK; SELECT enroll_clock(NULL)");
  for (int i = 0; i < COUNT_OF(limit->past) && limit->past[i]; i++) {
    sqlite3_snprintf(sizeof sql, sql, use, limit->past[i]);
    const char *flaw = judge_refusal(handle, sql, limit->message);
    if (flaw) printf("# %s %s: %s\n", sql, flaw, last_reply.text);
    holds &= !flaw;
  }
  return holds;
}

static void run_controls(sqlite3 *handle) {
  static const struct {
    const char *sql, *flaw;
  } controls[] = {
      {"SELECT enroll_can('A', 'SV')", "is accepted"},
      {"SELECT enroll('A', text(32e6, '', 'x', '') || 'x')", "runs out of memory"},
      {"SELECT enroll('A', NULL)", "does not name the limit"},
      {"WITH up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT 300)"
       " SELECT enroll('A', group_concat(n)) FROM up",
       "takes too many steps"},
      {"SELECT enroll('A', 'SV'); SELECT enroll('A', text(257, '', 'x', ''))", "changes something"},
  };
  for (int i = 0; i < COUNT_OF(controls); i++) {
    const char *flaw = judge_refusal(handle, controls[i].sql, limits[0].message);
    tap_report(flaw && !strcmp(flaw, controls[i].flaw), "control: it shows when a statement %s",
               controls[i].flaw);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) bail_out("usage: limits-refusals LIBRARY");
  sqlite3 *handle = open_database(":memory:", CREATE_OR_OPEN, argv[1]);
  if (sqlite3_create_function(handle, "text", 4, SQLITE_UTF8, NULL, make_text, NULL, NULL)) {
    bail_out("cannot add a function");
  }
  must(handle, "SELECT enroll_init(); INSERT INTO seats(lop, capacity) VALUES ('A', 5)");
  for (const Limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
    bool holds = true;
    for (const char *const *use = limit->uses; *use; use++) holds &= holds_in(handle, limit, *use);
    tap_report(holds, "past %s, the error is %s", limit->last, limit->message);
  }
  tap_report(is_sound(handle), "the database is sound after every refusal");
  run_controls(handle);
  must_close(handle);
  return tap_status();
}
