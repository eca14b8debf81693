/* The statements that the sweep breaks, and the databases they run on. */
#ifndef FAULT_SCENARIOS_H
#define FAULT_SCENARIOS_H

#include <stdbool.h>

typedef struct Scenario {
  const char *fixture; /* SQL that builds the database */
  const char *sql;
  const char *answer; /* a GLOB pattern */
  bool writes;
  const char *prelude; /* run first on each connection, or NULL */
} Scenario;

extern const Scenario scenarios[];
extern const int scenario_count;
extern const char two_tables[];

/* The one fixture that is the path of its SQL. */
extern const char format_1_dump[];

/* Goes through the rush queue and changes nothing, on every fixture that has run enroll_init(). */
extern const char replayed_call[];

#endif
