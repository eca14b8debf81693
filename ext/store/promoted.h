/*
** The seats and offers that this connection has given to waiters while a statement was running.
** A cursor over a roster may come upon them, so the engine neither drops nor moves them.
*/
#ifndef ENROLL_PROMOTED_H
#define ENROLL_PROMOTED_H

#include "db/map.h"
#include "store/schema.h"

/* Notes are numbered from 1 as they are made, and those in (forgotten, kept] are in force. */
typedef struct Promoted {
  bool noting;   /* while it is false nothing is noted */
  bool watching; /* the statements running during this call have their watchers */
  const Schema *schema;
  Arena arena;
  Map notes;
  struct Note *unkept; /* those of the request being decided, newest first */
  i64 forgotten, kept, made;
  struct Watcher *watchers;
  char spared[ID_SIZE]; /* the last student whose seat this call has left alone */
} Promoted;

struct Place;

/* Starts a call that writes. Forgets the notes whose statements have all ended. */
PRIVATE void promoted_begin(Promoted *promoted, const Schema *schema, bool noting);

/* For the engine. */
PRIVATE void promoted_note(Promoted *promoted, Db *db, const struct Place *place);
PRIVATE bool promoted_has(Promoted *promoted, const struct Place *place);

/* Ends a request: what it noted now binds later requests or, if it did not happen, is dropped. */
PRIVATE void promoted_settle(Promoted *promoted, bool happened);

/* Ends the call, and its last request. */
PRIVATE void promoted_end(Promoted *promoted, bool happened);

PRIVATE void promoted_forget(Promoted *promoted);

#endif
