/* enroll_batch(): many enroll() calls as one step, and their answers. */
#ifndef ENROLL_BATCH_H
#define ENROLL_BATCH_H

#include "store/ledger.h"

enum { BATCH_MAX = 20000000 };

/* The ids are trimmed; in an invalid row they are as given, cut short, or NULL. */
typedef struct BatchRow {
  const char *lop, *student, *request_id;
  int group; /* its class, numbered from 0 in order of arrival */
  Outcome outcome;
} BatchRow;

typedef struct Batch {
  Arena arena; /* the ids */
  BatchRow *rows;
  int count, size;
  Map groups;
  int group_count;
} Batch;

/* batch_read.c: runs the user's query to its end, so that it sees none of the batch's writes. */
PRIVATE void batch_read(Batch *batch, Ledger *ledger, const char *sql);
PRIVATE void batch_free(Batch *batch);

typedef struct BatchGroup {
  MapNode node;
  int number;
  int rows;
} BatchGroup;

/* batch.c: fills an empty batch, and returns the counts as JSON, which the caller frees. */
PRIVATE char *batch_run(Batch *batch, Ledger *ledger, const char *sql);

#endif
