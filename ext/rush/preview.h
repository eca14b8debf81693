/* A request that a read shows would be refused needs neither the queue nor the write lock. */
#ifndef ENROLL_PREVIEW_H
#define ENROLL_PREVIEW_H

#include "store/ledger.h"
#include "store/request.h"

/* PRAGMA read_uncommitted, as last read. Starts zeroed. */
typedef struct Isolation {
  bool known, reads_uncommitted;
  unsigned generation; /* of the connection's schema, which a change to the pragma also renews */
} Isolation;

/* True if the request is refused, with *answer, on the strength of committed rows. */
PRIVATE bool preview_refuses(Isolation *isolation, Ledger *ledger, const Request *request,
                             Answer *answer);

#endif
