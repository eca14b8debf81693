/* One of several racing clients: a student who keeps changing classes, and a record of each call. */
#ifndef FAULT_CLIENT_H
#define FAULT_CLIENT_H

#include <stdatomic.h>

#include "support/query.h"

enum { CLASSES = 5, CALLS_MAX = 4000 };

typedef enum Fate { UNKNOWN, APPLIED, REFUSED, NEVER_RAN, IMPOSSIBLE } Fate;

typedef struct Call {
  char sql[96];
  const char *success;
  bool has_id, may_be_full;
  int before, after; /* one bit for each class where the student sits, holds or waits */
  _Atomic Fate fate;
} Call;

/* In memory shared with the parent, and valid whenever the client dies. */
typedef struct Diary {
  int student;
  _Atomic int count;
  _Atomic int faults; /* injected ones that struck */
  Call calls[CALLS_MAX];
} Diary;

/* Finds out what became of the last call, if need be, and makes another. */
void client_step(sqlite3 *handle, Diary *diary, uint64_t *seed, bool with_faults);

/* Whether the database has all that the client was told, and nothing else. */
bool client_audit(sqlite3 *handle, Diary *diary);

#endif
