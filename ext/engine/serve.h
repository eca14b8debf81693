/* Serving requests under the guard: request ids, and many requests in one draft. */
#ifndef ENROLL_SERVE_H
#define ENROLL_SERVE_H

#include "store/draft.h"

/* engine_decide(), unless the request id has been seen. False if that belongs to another call, or
** if a wish needs its term named. */
PRIVATE bool engine_serve(Draft *draft, const Request *request, Answer *answer);
PRIVATE void engine_serve_or_fail(Draft *draft, const Request *request, Answer *answer);

/* Readies a draft that may hold other requests to take this one, as if it came alone. */
PRIVATE void draft_flush_if_needed(Draft *draft, const Request *request);

#endif
