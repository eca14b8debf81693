/*
** usage: statements LIBRARY SEED COUNT
**
** A statement changes exactly what it shows, or is refused with nothing changed.
**
** The oracle has a database of its own. It runs the same query with a pure function in each call's
** place, which returns that call as {SELECT …}. It then makes those that the rows show, one statement
** each. The rows and the two databases must come out the same.
*/
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "statements/grammar.h"
#include "support/query.h"

enum {
  STATEMENTS_A_WORLD = 100,
  LEAST_PERCENT_ACCEPTED = 40,
  LEAST_PERCENT_CHANGING = 15,
  MOST_SHOWN = 5
};

typedef struct Tally {
  int accepted, changing, refused, wrong;
} Tally;

/* Every change is logged, so the log also shows their order. */
static const char state_sql[] = "SELECT event, lop, sinh_vien FROM enroll_log; SELECT * FROM lop;"
                                "SELECT lop, sinh_vien FROM dangky ORDER BY 1, 2";

static int append_row(void *rows, int count, char **values, char **names) {
  (void)names;
  for (int i = 0; i < count; i++)
    sqlite3_str_appendf(rows, "%s%c", values[i], i + 1 < count ? '|' : '\n');
  return 0;
}

/* All the rows, or the error's message if *failed is set. The caller frees the text. */
static char *run(sqlite3 *handle, const char *sql, bool *failed) {
  sqlite3_str *rows = sqlite3_str_new(NULL);
  sqlite3_str_appendall(rows, "\n");
  if (sqlite3_exec(handle, sql, append_row, rows, NULL) != SQLITE_OK) {
    if (!failed) bail_out("%s: %s", sql, sqlite3_errmsg(handle));
    *failed = true;
    sqlite3_str_appendall(rows, sqlite3_errmsg(handle));
  }
  return allocated(sqlite3_str_finish(rows));
}

static bool has_state(sqlite3 *handle, const char *state) {
  char *own = run(handle, state_sql, NULL);
  bool same = strcmp(own, state) == 0;
  sqlite3_free(own);
  return same;
}

/* describe('unenroll', 'A', 'S1') is the call as SQL, but for one that must spare a waiter. */
static void describe(sqlite3_context *context, int argc, sqlite3_value **argv) {
  const char *name = (const char *)sqlite3_value_text(argv[0]);
  sqlite3_str *call = sqlite3_str_new(NULL);
  sqlite3_str_appendall(call, "{SELECT ");
  if (strstr("unenroll enroll_swap enroll_change", name) && strcmp(name, "enroll") != 0) {
    sqlite3_str_appendf(
        call,
        "CASE WHEN EXISTS (SELECT 1 FROM enroll_log WHERE event IN ('promoted', 'offered')"
        " AND lop = trim(%Q, '[\"]') AND sinh_vien = %Q) THEN 'not_enrolled' ELSE ",
        sqlite3_value_text(argv[1]), sqlite3_value_text(argv[argc - 1]));
  } else {
    sqlite3_str_appendall(call, "CASE WHEN 1 THEN ");
  }
  sqlite3_str_appendf(call, "%s(", name);
  for (int i = 1; i < argc; i++) {
    sqlite3_str_appendf(call, "%Q%s", sqlite3_value_text(argv[i]), i + 1 < argc ? ", " : ") END}");
  }
  sqlite3_result_text(context, sqlite3_str_finish(call), -1, sqlite3_free);
}

/* Turns each @name( into name( or describe('name', . */
static char *spell_calls(const char *sql, bool described) {
  sqlite3_str *text = sqlite3_str_new(NULL);
  for (const char *mark; (mark = strchr(sql, '@')); sql = strchr(mark, '(') + 1) {
    sqlite3_str_appendf(text, described ? "%.*sdescribe('%.*s', " : "%.*s%.*s(", (int)(mark - sql),
                        sql, (int)strcspn(mark + 1, "("), mark + 1);
  }
  sqlite3_str_appendall(text, sql);
  return allocated(sqlite3_str_finish(text));
}

/* Makes the calls, and returns the rows with the outcomes put in. */
static char *ask_oracle(sqlite3 *oracle, const Statement *statement) {
  char *sql = spell_calls(statement->calling, true), *described = run(oracle, sql, NULL);
  sqlite3_str *rows = sqlite3_str_new(NULL);
  char *rest = described;
  for (char *call; (call = strchr(rest, '{'));) {
    sqlite3_str_append(rows, rest, (int)(call - rest));
    rest = strchr(call, '}');
    *rest++ = '\0';
    Reply reply = ask(oracle, call + 1);
    if (reply.rc) bail_out("%s: %s", call + 1, reply.text);
    sqlite3_str_appendall(rows, reply.text);
  }
  sqlite3_str_appendall(rows, rest);
  sqlite3_free(sql);
  sqlite3_free(described);
  return allocated(sqlite3_str_finish(rows));
}

/*
** A cursor on the roster also shows the seats that were added meanwhile, with calls that change
** nothing. So its rows are not compared.
*/
static bool matches_oracle(sqlite3 *oracle, const Statement *statement, const char *rows,
                           const char *state, Tally *tally) {
  char *expected = ask_oracle(oracle, statement);
  bool rows_count = !statement->reads_roster && strcmp(statement->sql, statement->calling) == 0;
  bool matches = has_state(oracle, state) && (!rows_count || strcmp(rows, expected) == 0);
  if (!matches && tally->wrong < MOST_SHOWN) printf("# the oracle's rows:%s", expected);
  sqlite3_free(expected);
  return matches;
}

static void try_statement(sqlite3 *subject, sqlite3 *oracle, const Statement *statement,
                          const char *before, Tally *tally) {
  must(subject, "BEGIN");
  must(oracle, "BEGIN");
  bool refused = false;
  char *sql = spell_calls(statement->sql, false), *rows = run(subject, sql, &refused);
  char *state = run(subject, state_sql, NULL);
  bool changed = strcmp(state, before) != 0;
  bool right = refused
                   ? !changed && strstr(rows, "so nothing was changed; write SELECT enroll_batch")
                   : matches_oracle(oracle, statement, rows, state, tally);
  if (!right && tally->wrong++ < MOST_SHOWN) printf("# %s gave:%s\n", sql, rows);
  tally->refused += right && refused;
  tally->accepted += right && !refused;
  tally->changing += right && changed;
  must(subject, "ROLLBACK");
  must(oracle, "ROLLBACK");
  sqlite3_free(sql);
  sqlite3_free(rows);
  sqlite3_free(state);
}

/* Some versions of SQLite cannot plan some nested RIGHT JOINs, whatever the functions. */
static bool compiles(sqlite3 *oracle, const Statement *statement) {
  char *sql = spell_calls(statement->sql, true);
  sqlite3_stmt *prepared = NULL;
  int rc = sqlite3_prepare_v2(oracle, sql, -1, &prepared, NULL);
  if (rc != SQLITE_OK && !strstr(sql, "RIGHT JOIN"))
    bail_out("%s: %s", sql, sqlite3_errmsg(oracle));
  sqlite3_finalize(prepared);
  sqlite3_free(sql);
  return rc == SQLITE_OK;
}

static void try_world(const char *library, uint64_t seed, Tally *tally) {
  sqlite3 *subject = open_database(":memory:", CREATE_OR_OPEN, library);
  sqlite3 *oracle = open_database(":memory:", CREATE_OR_OPEN, library);
  if (sqlite3_create_function(oracle, "describe", -1, SQLITE_UTF8, NULL, describe, NULL, NULL)) {
    bail_out("cannot create describe()");
  }
  uint64_t random = seed;
  char *world = allocated(sqlite3_mprintf("%z DELETE FROM enroll_log", grammar_world(&random)));
  must(subject, world);
  must(oracle, world);
  char *before = run(subject, state_sql, NULL);
  int wrong = tally->wrong;
  for (int i = 0; i < STATEMENTS_A_WORLD;) {
    Statement statement = grammar_statement(&random);
    if (compiles(oracle, &statement)) {
      try_statement(subject, oracle, &statement, before, tally);
      i++;
    }
    sqlite3_free(statement.sql);
    sqlite3_free(statement.calling);
  }
  if (tally->wrong > wrong && wrong < MOST_SHOWN)
    printf("# that was SEED=%llu\n", (unsigned long long)seed);
  sqlite3_free(world);
  sqlite3_free(before);
  must_close(subject);
  must_close(oracle);
}

int main(int argc, char **argv) {
  if (argc != 4) bail_out("usage: statements LIBRARY SEED COUNT");
  uint64_t seed = strtoull(argv[2], NULL, 10);
  long count = strtol(argv[3], NULL, 10), tried = 0;
  Tally tally = {0};
  for (; tried < count; tried += STATEMENTS_A_WORLD) try_world(argv[1], seed++, &tally);
  tap_report(tally.wrong == 0,
             "SQLite %s: of %ld statements, %d match the oracle, %d are refused and %d go wrong",
             sqlite3_libversion(), tried, tally.accepted, tally.refused, tally.wrong);
  tap_report(100L * tally.accepted >= LEAST_PERCENT_ACCEPTED * tried &&
                 100L * tally.changing >= LEAST_PERCENT_CHANGING * tried,
             "enough of them are accepted, and %d change seats", tally.changing);
  return tap_status();
}
