/* Where every call that changes seats is routed: through the queue, or past it. */
#ifndef ENROLL_RUSH_H
#define ENROLL_RUSH_H

#include "rush/fingerprint.h"
#include "rush/preview.h"

/* What a connection keeps between calls for rush mode. Starts zeroed. */
typedef struct RushState {
  bool expects_success; /* the last queued call succeeded */
  int last_slot;        /* the one it had in the queue, which is probably still free */
  ConnectionSurvey survey;
  Isolation isolation;
  struct Segment *segment;
} RushState;

/* With may_queue false, the call runs on this connection even in rush mode. */
PRIVATE void rush_route(RushState *state, Ledger *ledger, const Request *request, Answer *answer,
                        bool may_queue);
PRIVATE void rush_close(RushState *state);

#endif
