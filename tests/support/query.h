/* Running SQL and comparing what comes back. */
#ifndef SUPPORT_QUERY_H
#define SUPPORT_QUERY_H

#include <stdint.h>

#include "support/support.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { CREATE_OR_OPEN = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE };

/* Kept out of SQLite's allocator, so that taking it down is never the allocation that fails. */
typedef struct Reply {
  int rc;         /* the extended code */
  char text[800]; /* the values of all rows, with spaces between, or else the error message */
} Reply;

Reply ask(sqlite3 *handle, const char *sql);

/* For set-up: bails out on an error. */
void must(sqlite3 *handle, const char *sql);
void must_close(sqlite3 *handle);

/* These print what came instead. `expected` is a GLOB pattern. */
bool answers(sqlite3 *handle, const char *sql, const char *expected);
bool fails(sqlite3 *handle, const char *sql, int primary_code, const char *expected);

/* Whether enroll_check() and integrity_check both say ok. */
bool is_sound(sqlite3 *handle);

/* A number below `bound`, from a sequence that `state` seeds and continues. */
int draw_below(uint64_t *state, int bound);

#endif
