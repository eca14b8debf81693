/* Decides which connections may run each other's requests. */
#ifndef ENROLL_FINGERPRINT_H
#define ENROLL_FINGERPRINT_H

#include "store/ledger.h"

/* What is known of a connection, until its flags or schema change. Starts zeroed. */
typedef struct ConnectionSurvey {
  bool taken;
  unsigned generation; /* of the schema that was surveyed */
  bool may_queue;
  uint64_t fingerprint;
} ConnectionSurvey;

/*
** Whether this connection may queue now. If so, *fingerprint is equal between connections that
** would give a request the same result and durability, or is QUEUE_ALONE.
*/
PRIVATE bool fingerprint_connection(ConnectionSurvey *survey, Ledger *ledger,
                                    uint64_t *fingerprint);

#endif
