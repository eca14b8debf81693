/* Breaks one scenario at one point after another, and judges what each fault leaves behind. */
#ifndef FAULT_TRIAL_H
#define FAULT_TRIAL_H

#include "fault/inject.h"
#include "fault/scenarios.h"

typedef struct Mode {
  const char *name;
  bool wal, rush, in_transaction;
} Mode;

typedef struct Trial {
  const char *library, *path;
  const Scenario *scenario;
  const Mode *mode;
  Fault fault;
  bool cold; /* each run has a new connection, which has yet to prepare or cache anything */
  uint64_t seed;
  long points, runs, errors; /* totals: what could be tried, what was, and what failed the call */
  Image image;
  uint64_t before, after; /* digests of the database */
  Reply expected, reply;
  sqlite3 *handle;
  sqlite3_int64 memory_at_open;
} Trial;

/* Builds the database for the scenario and mode, and learns what the statement does unharmed. */
void trial_begin(Trial *trial);
void trial_end(Trial *trial);

/* A sweep tries every point if there are no more than `whole`, or else `spread` of them, evenly. */
typedef struct Reach {
  int whole, spread;
} Reach;

/* Returns NULL, or the promise that was broken. */
const char *trial_sweep(Trial *trial, Reach reach);

#endif
