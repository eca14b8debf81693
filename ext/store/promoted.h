/*
** The seats and offers that this connection has given to waiters while a statement was running.
** A cursor over a roster may come upon them, so the engine neither drops nor moves them.
*/
#ifndef ENROLL_PROMOTED_H
#define ENROLL_PROMOTED_H

#include "db/map.h"

/* Starts zeroed. */
typedef struct Promoted {
  bool noting; /* set by the caller of the engine; while it is false nothing is noted */
  Arena arena;
  Map places;
} Promoted;

struct Place;

PRIVATE void promoted_note(Promoted *promoted, Db *db, const struct Place *place);
PRIVATE bool promoted_has(const Promoted *promoted, const struct Place *place);
PRIVATE void promoted_forget(Promoted *promoted);

#endif
