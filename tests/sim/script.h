/*
** Runs SQL on the connections of one database and checks what comes back, writing each step down
** as a sqllogictest record. After the first mismatch nothing more runs, so the record that fails
** is the last of the transcript.
*/
#ifndef SIM_SCRIPT_H
#define SIM_SCRIPT_H

#include <sqlite3.h>
#include <stdbool.h>

/* Connections below CLIENTS have the extension; PLAIN has not. */
enum { CLIENTS = 3, PLAIN = CLIENTS, CONNECTIONS };
enum { KEPT_STATEMENTS = 9 };

/* SQL calls the user's tables and columns @classes, @code, @left, @roster, @class and @student. */
enum { PLACEHOLDERS = 6 };

typedef struct {
  char *folder;
  sqlite3 *handles[CONNECTIONS];
  sqlite3_stmt *kept[CONNECTIONS][KEPT_STATEMENTS];
  const char *const *names; /* what the placeholders stand for */
  int on;                   /* the connection that the next step uses */
  sqlite3_str *transcript;
  const char *mismatch; /* what went wrong, or NULL */
} Script;

typedef struct {
  int code;
  int columns;
  const char *text; /* a line for each row, or the error as the .slt runner words it */
} Result;

/* Text that lasts until release_text(), so that SQL can be built up in expressions. */
const char *format(const char *pattern, ...);
const char *finish_text(sqlite3_str *text);
void release_text(void);

void script_open(Script *script, const char *library);
void script_close(Script *script);

/* Keeps a query prepared on this connection, for those that are asked all the time. Returns it. */
const char *script_keep(Script *script, const char *sql);

/* Runs SQL and leaves it out of the transcript. */
Result script_peek(Script *script, const char *sql);

/* Puts SQL in the transcript without running it. */
void script_note(Script *script, const char *sql);

void expect_ok(Script *script, const char *sql);
void expect_rows(Script *script, const char *sql, const char *rows);
void expect_value(Script *script, const char *sql, const char *value);
void expect_error(Script *script, const char *sql, const char *words);

/* expect_rows() for SQL that script_peek() has run. */
void check_rows(Script *script, const char *sql, Result result, const char *rows);

#endif
