/*
** A registration desk with the extension linked in:
**   cc -DSQLITE_CORE -I. register.c enroll.c -lsqlite3 -pthread -o register && ./register DATABASE
** Answers each line of input, "CLASS STUDENT REQUEST_ID [FEE]", with the outcome or "busy".
*/
#include <stdio.h>
#include <string.h>

#include "enroll.h"

enum { OUTCOME_SIZE = 32, LINE_SIZE = 1024, MAX_WORDS = 4 };

/* Runs a statement with its parameters bound to `values`. A row's first column is the outcome. */
static int run(sqlite3 *db, const char *sql, char **values, char *outcome) {
  sqlite3_stmt *statement = NULL;
  int rc = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
  for (int i = 0; rc == SQLITE_OK && i < sqlite3_bind_parameter_count(statement); i++)
    rc = sqlite3_bind_text(statement, i + 1, values[i], -1, SQLITE_STATIC);
  if (rc == SQLITE_OK && sqlite3_step(statement) == SQLITE_ROW)
    sqlite3_snprintf(OUTCOME_SIZE, outcome, "%s", sqlite3_column_text(statement, 0));
  int step_error = sqlite3_finalize(statement);
  return rc == SQLITE_OK ? step_error : rc;
}

/* Commits by itself unless a transaction is open. A repeated request id changes nothing. */
static int enroll(sqlite3 *db, char **request, char *outcome) {
  return run(db, "SELECT enroll(?, ?, ?)", request, outcome);
}

/* The seat and its invoice are committed together or not at all. */
static int enroll_and_bill(sqlite3 *db, char **request, char *outcome) {
  int rc = sqlite3_exec(db, "BEGIN IMMEDIATE", NULL, NULL, NULL);
  if (rc == SQLITE_OK) rc = enroll(db, request, outcome);
  if (rc == SQLITE_OK && strcmp(outcome, "enrolled") == 0)
    rc = run(db, "INSERT INTO invoice VALUES (?3, ?4) ON CONFLICT DO NOTHING", request, outcome);
  if (rc == SQLITE_OK) rc = sqlite3_exec(db, "COMMIT", NULL, NULL, NULL);
  if (sqlite3_get_autocommit(db)) return rc;
  int rollback_error = sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL);
  return rollback_error == SQLITE_OK ? rc : rollback_error;
}

static int answer(sqlite3 *db, char *line) {
  char *request[MAX_WORDS];
  char outcome[OUTCOME_SIZE] = "";
  for (int i = 0; i < MAX_WORDS; i++) request[i] = strtok(i ? NULL : line, " \n");
  int rc = request[3] ? enroll_and_bill(db, request, outcome) : enroll(db, request, outcome);
  if (rc != SQLITE_OK && rc != SQLITE_BUSY) return rc;
  /* Busy is not "full": send the same request again. */
  if (puts(rc == SQLITE_BUSY ? "busy" : outcome) == EOF || fflush(stdout)) return SQLITE_IOERR;
  return SQLITE_OK;
}

int main(int argc, char **argv) {
  sqlite3 *db = NULL;
  char line[LINE_SIZE];
  int rc = argc == 2 ? sqlite3_auto_extension((void (*)(void))sqlite3_enroll_init) : SQLITE_MISUSE;
  if (rc == SQLITE_OK) rc = sqlite3_open(argv[1], &db);
  if (rc == SQLITE_OK) rc = sqlite3_busy_timeout(db, 5000);
  while (rc == SQLITE_OK && fgets(line, sizeof line, stdin)) rc = answer(db, line);
  if (rc != SQLITE_OK) (void)fprintf(stderr, "register: %s\n", sqlite3_errstr(rc));
  return sqlite3_close(db) != SQLITE_OK || rc != SQLITE_OK;
}
