/* Many requests as one step, and their answers. */
#ifndef ENROLL_BATCH_H
#define ENROLL_BATCH_H

#include "store/ledger.h"
#include "store/request.h"

enum { BATCH_MAX = 20000000 };

/* The ids are trimmed; in an invalid row they are as given, cut short, or NULL. */
typedef struct BatchRow {
  const char *lop, *student;
  union {
    const Request *request; /* if the batch has_requests */
    const char *request_id; /* otherwise the row is an enroll(), and needs no more than this */
  };
  int group;       /* its class, numbered from 0 in order of arrival */
  Outcome outcome; /* OUTCOME_NONE until it is served */
} BatchRow;

typedef struct BatchGroup {
  MapNode node;
  int number;
  int rows;
} BatchGroup;

typedef struct Batch {
  Arena arena; /* the ids and requests */
  BatchRow *rows;
  int count, size;
  bool has_requests, has_request_ids;
  bool limited; /* a search for classes ran out of steps */
  Map groups;
  int group_count;
} Batch;

/* rows.c */

PRIVATE void batch_init(Batch *batch, Ledger *ledger);
PRIVATE void batch_free(Batch *batch);

/* The user's query, if it is one read-only SELECT with no parameters. The caller finalizes it. */
PRIVATE sqlite3_stmt *batch_prepare_query(Db *db, const char *sql);

/* A row that has its outcome already. The ids are copied, and may be NULL. */
PRIVATE void batch_add_answer(Batch *batch, const char *code, const char *student, Outcome outcome);

/* A batch takes either kind of row, not both. An enroll() is copied; a request is in the arena. */
PRIVATE void batch_add_enroll(Batch *batch, const Request *request);
PRIVATE void batch_add_request(Batch *batch, const Request *request);

/* Under the guard: empties the batch, since this may be a second attempt, and has `fill` add every row. */
PRIVATE void batch_refill(Batch *batch, Ledger *ledger, void (*fill)(Batch *batch, void *argument),
                          void *argument);

/* The counts of the outcomes as JSON, which the caller frees. */
PRIVATE char *batch_count(const Batch *batch, Db *db);

/* batch.c */

/*
** Under the guard, has `fill` add every row, so that it sees none of the batch's writes, and then
** serves them. Returns the counts as JSON, which the caller frees.
*/
PRIVATE char *batch_run(Batch *batch, Ledger *ledger, void (*fill)(Batch *batch, void *argument),
                        void *argument);

#endif
