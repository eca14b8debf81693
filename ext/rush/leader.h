/* What the ledger needs to put its requests through the rush queue. */
#ifndef ENROLL_RUSHED_H
#define ENROLL_RUSHED_H

#include "rush/queue.h"
#include "rush/rush.h"

/*
** Puts a bare call through the rush queue. False if it must take the plain path. `looked` says that
** a snapshot has just failed to refuse it.
*/
PRIVATE bool rush_queue_call(RushState *state, Ledger *ledger, const Request *request,
                             Answer *answer, bool looked);

/* parcel.c: requests and answers as bytes. Nothing that arrives is trusted. */

/* A request that has arrived, with room for all that it points to. */
typedef struct Parcel {
  char bytes[QUEUE_REQUEST_MAX];
  const char *codes[QUEUE_REQUEST_MAX / 2];
  Request request;
} Parcel;

/* Returns the size, or 0 if the request does not fit. */
PRIVATE size_t parcel_pack(const Request *request, char bytes[QUEUE_REQUEST_MAX]);
PRIVATE bool parcel_unpack(Parcel *parcel, size_t size);
PRIVATE bool parcel_accept_answer(Answer *answer);

/* likeness.c */

/*
** Whether this connection may queue now. If so, *profile is equal between connections that would
** give a request the same result and durability, or is QUEUE_ALONE.
*/
PRIVATE bool likeness_of(RushState *rushing, Ledger *ledger, uint64_t *profile);

/* receipt.c: the record, inside a round's own transaction, that it committed. */

PRIVATE void receipt_write(Ledger *ledger, i64 queue, i64 round);

/* Whether the round committed. If not, it never will. */
PRIVATE RoundEnd receipt_resolve(Ledger *ledger, i64 queue, i64 round);

#endif
