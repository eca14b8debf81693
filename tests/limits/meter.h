/* Counts what a statement costs, in units that do not depend on how busy the machine is. */
#ifndef LIMITS_METER_H
#define LIMITS_METER_H

#include "support/query.h"

typedef struct Cost {
  Reply reply;
  long steps;      /* of SQLite's virtual machine, in all the statements that it ran */
  long statements; /* that it started, itself included */
  long memory;     /* the most bytes that it added to SQLite's heap */
  long stack;      /* the most bytes of stack that it used */
} Cost;

Cost measure(sqlite3 *handle, const char *sql);

/* Bails out unless the reply matches the GLOB pattern `answer`. */
Cost measure_answering(sqlite3 *handle, const char *sql, const char *answer);

/* measure(), with sqlite3_interrupt() called at that step. */
Cost measure_interrupted(sqlite3 *handle, const char *sql, long step);

/* must(), with the SQL given as sqlite3_mprintf() arguments. */
void must_format(sqlite3 *handle, const char *format, ...);

/* A table of the numbers n from 1 to a %d. */
#define NUMBERS                                                                                    \
  "(WITH up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT %d) SELECT n FROM up)"

#endif
