/* All that the extension keeps for one connection. */
#ifndef ENROLL_CONNECTION_H
#define ENROLL_CONNECTION_H

#include "api/caller.h"
#include "batch/batch.h"
#include "rush/rush.h"

typedef struct Connection {
  Ledger ledger; /* first, so that its Db leads back here */
  RushState rush;
  Answer last_answer;
  Arena last_plan; /* holds last_answer.plan */
  Batch last_batch;
  TableWrite seats_write;
  bool assumed_ids; /* see declared_ids.c */
  int references;   /* one for each function and table registered */
} Connection;

static inline Connection *connection_of(Db *db) {
  return (Connection *)db;
}

#endif
