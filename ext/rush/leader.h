/* Serving the requests in the queue, on the connection of the call that has the lead. */
#ifndef ENROLL_LEADER_H
#define ENROLL_LEADER_H

#include "rush/queue.h"
#include "rush/rush.h"

typedef struct Leader {
  const RushState *state;
  Ledger *ledger;
  Visit *visit;
  bool own_committed;                   /* its own request has been served and committed */
  bool own_unsynced;                    /* and the sync after that commit failed */
  int others;                           /* how many other callers the last round served */
  i64 total_others, total_microseconds; /* of all its rounds */
} Leader;

/* Takes SQLite's write lock and serves one round. Any error may be of another caller's making. */
PRIVATE void leader_serve_round(Leader *leader);

/*
** In a crowd the leader keeps its own caller waiting a little and serves more rounds, because any
** other connection would start with an empty page cache. It leaves no error.
*/
PRIVATE void leader_serve_crowd(Leader *leader, i64 deadline);

#endif
