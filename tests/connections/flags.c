/*
** usage: connections-flags LIBRARY
**
** A connection or a build that lacks something either works or is told what it lacks.
*/
#include <stdio.h>
#include <string.h>

#include "support/query.h"

/* SQLITE_DBCONFIG_ENABLE_COMMENTS, which came in 3.49. */
enum { ENABLE_COMMENTS = 1022 };

#define TERM "SELECT enroll_init(); INSERT INTO seats(lop, capacity) VALUES('A', 1), ('B', 9);"
#define RUSH                                                                                       \
  "PRAGMA journal_mode = WAL; PRAGMA busy_timeout = 5000; SELECT enroll_config('rush', 1);"

static const char *library;
static char path[900];

static sqlite3 *open_with(int flags, const char *sql) {
  sqlite3 *handle = open_database(path, CREATE_OR_OPEN | flags, library);
  must(handle, sql);
  return handle;
}

static bool close_with(sqlite3 *handle, bool passed) {
  must_close(handle);
  return passed;
}

static bool switch_to(sqlite3 *handle, int option, bool on) {
  return sqlite3_db_config(handle, option, (int)on, NULL) == SQLITE_OK;
}

static bool without_triggers(void) {
  static const char told[] = "*triggers are switched off*SQLITE_DBCONFIG_ENABLE_TRIGGER*";
  sqlite3 *handle = open_with(0, TERM);
  return close_with(
      handle,
      switch_to(handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, false) &&
          fails(handle, "INSERT INTO seats(lop, capacity) VALUES('C', 1)", SQLITE_ERROR, told) &&
          fails(handle, "SELECT enroll('A', 'S')", SQLITE_ERROR, told) &&
          answers(handle, "SELECT remaining FROM seats WHERE lop = 'A'", "1") &&
          switch_to(handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, true) &&
          answers(handle, "SELECT enroll('A', 'S')", "enrolled") && is_sound(handle));
}

static bool two_tables_without_triggers(void) {
  sqlite3 *handle =
      open_with(0, "CREATE TABLE lop(ma TEXT PRIMARY KEY, con_lai INTEGER);"
                   "CREATE TABLE dangky(lop TEXT, sinh_vien TEXT, PRIMARY KEY(lop, sinh_vien));"
                   "INSERT INTO lop VALUES('A', 1)");
  return close_with(handle, switch_to(handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, false) &&
                                answers(handle, "SELECT enroll('A', 'S')", "enrolled") &&
                                fails(handle, "SELECT enroll_init()", SQLITE_ERROR,
                                      "*triggers are switched off*"));
}

static bool without_views(void) {
  static const char block[] =
      "CREATE VIEW enroll_block_debt(sinh_vien, lop, action, reason) AS VALUES('T', NULL, 'add', 'debt')";
  sqlite3 *handle = open_with(0, TERM);
  return close_with(handle, switch_to(handle, SQLITE_DBCONFIG_ENABLE_VIEW, false) &&
                                answers(handle, "SELECT enroll('A', 'S')", "enrolled") &&
                                answers(handle, block, "") &&
                                fails(handle, "SELECT enroll('B', 'T')", SQLITE_ERROR,
                                      "*views are switched off*SQLITE_DBCONFIG_ENABLE_VIEW*"));
}

static bool without_comments(void) {
  sqlite3 *handle = open_with(0, "");
  return close_with(handle,
                    switch_to(handle, ENABLE_COMMENTS, false) &&
                        fails(handle, "SELECT enroll_init()", SQLITE_ERROR,
                              "*comments are switched off*SQLITE_DBCONFIG_ENABLE_COMMENTS*") &&
                        switch_to(handle, ENABLE_COMMENTS, true) && answers(handle, TERM, "ok") &&
                        switch_to(handle, ENABLE_COMMENTS, false) &&
                        answers(handle, "SELECT enroll('A', 'S')", "enrolled"));
}

/* To our statements, a forbidden function is as good as a missing one. */
static int forbid_json(void *unused, int action, const char *one, const char *function,
                       const char *schema, const char *trigger) {
  (void)unused, (void)one, (void)schema, (void)trigger;
  return action == SQLITE_FUNCTION && !strncmp(function, "json", 4) ? SQLITE_DENY : SQLITE_OK;
}

static bool without_json(void) {
  sqlite3 *handle = open_with(0, "");
  if (!ask(handle, "SELECT json(1)").rc) sqlite3_set_authorizer(handle, forbid_json, NULL);
  must(handle, TERM);
  return close_with(handle, answers(handle, "SELECT enroll('A', 'S')", "enrolled") &&
                                fails(handle, "SELECT enroll_all('[\"B\"]', 'S')", SQLITE_ERROR,
                                      "*needs SQLite's JSON functions*"));
}

static const char *hidden_pragma; /* NULL for all */
static int verdict;

static int hide_pragma(void *unused, int action, const char *name, const char *value,
                       const char *schema, const char *trigger) {
  (void)unused, (void)value, (void)schema, (void)trigger;
  return action == SQLITE_PRAGMA && (!hidden_pragma || !strcmp(name, hidden_pragma)) ? verdict
                                                                                     : SQLITE_OK;
}

static sqlite3 *open_hiding(const char *pragma, int how) {
  must_close(open_with(0, TERM RUSH));
  sqlite3 *handle = open_with(0, "PRAGMA busy_timeout = 5000");
  hidden_pragma = pragma, verdict = how;
  sqlite3_set_authorizer(handle, hide_pragma, NULL);
  return handle;
}

static bool with_pragmas_ignored(void) {
  sqlite3 *handle = open_hiding(NULL, SQLITE_IGNORE);
  return close_with(handle,
                    fails(handle, "SELECT enroll('A', 'S')", SQLITE_AUTH, "*authorizer*PRAGMA *"));
}

static bool with_pragmas_denied(void) {
  sqlite3 *handle = open_hiding(NULL, SQLITE_DENY);
  return close_with(handle,
                    fails(handle, "SELECT enroll('A', 'S')", SQLITE_AUTH, "*authorizer*PRAGMA *"));
}

static bool without_function_list(void) {
  sqlite3 *handle = open_hiding("function_list", SQLITE_IGNORE);
  return close_with(handle, answers(handle, "SELECT enroll('A', 'S')", "enrolled"));
}

static bool with_one_pragma_denied(void) {
  sqlite3 *handle = open_hiding("synchronous", SQLITE_DENY);
  return close_with(handle, answers(handle, "SELECT enroll('A', 'S')", "enrolled"));
}

/* The last seat is taken in a transaction that then rolls back. */
static bool with_uncommitted_reads(void) {
  sqlite3 *writer = open_with(SQLITE_OPEN_SHAREDCACHE, TERM);
  sqlite3 *reader = open_with(SQLITE_OPEN_SHAREDCACHE,
                              "SELECT enroll('NONE', 'T'); PRAGMA read_uncommitted = ON");
  must(writer, "BEGIN; SELECT enroll('A', 'S')");
  bool waited = fails(reader, "SELECT enroll('A', 'T')", SQLITE_LOCKED, "*locked*");
  must(writer, "ROLLBACK");
  must_close(writer);
  return close_with(reader, waited && answers(reader, "SELECT enroll('A', 'T')", "enrolled") &&
                                answers(reader, "SELECT enroll('A', 'S')", "full"));
}

static void run(bool (*test)(void), const char *name) {
  char *folder = scratch_create();
  snprintf(path, sizeof path, "%s/term.db", folder);
  tap_report(test(), "connections: %s", name);
  scratch_remove(folder);
}

int main(int argc, char **argv) {
  if (argc != 2) bail_out("usage: connections-flags LIBRARY");
  library = argv[1];
  run(without_triggers, "with triggers off, writes are refused by name");
  run(two_tables_without_triggers, "the two tables alone need no triggers");
  run(without_views, "with views off, what needs one says so");
  if (sqlite3_libversion_number() >= 3049000) {
    run(without_comments, "with comments off, enroll_init() says so");
  } else {
    tap_report(true, "connections: with comments off # SKIP needs SQLite 3.49");
  }
  run(without_json, "without JSON, what needs it says so");
  run(with_pragmas_ignored, "an authorizer that ignores pragmas is named");
  run(with_pragmas_denied, "an authorizer that denies pragmas is named");
  run(without_function_list, "rush mode works without PRAGMA function_list");
  run(with_one_pragma_denied, "a call works with PRAGMA synchronous denied");
  run(with_uncommitted_reads, "no refusal rests on an uncommitted seat");
  return tap_status();
}
