/* Requests and answers as bytes, to cross between processes. Nothing that arrives is trusted. */
#ifndef ENROLL_WIRE_H
#define ENROLL_WIRE_H

#include "rush/queue.h"
#include "store/request.h"

/* A request that has arrived, with room for all that it points to. */
typedef struct WireRequest {
  char bytes[QUEUE_REQUEST_MAX];
  const char *codes[QUEUE_REQUEST_MAX / 8];
  Request request;
} WireRequest;

/* Returns the size, or 0 if the request does not fit. */
PRIVATE size_t wire_pack_request(const Request *request, char bytes[QUEUE_REQUEST_MAX]);

/* Fills in the rest from wire->bytes. False if they are not a request. */
PRIVATE bool wire_unpack_request(WireRequest *wire, size_t size);

/* Makes an answer that has arrived safe to use. False if it is not an answer. */
PRIVATE bool wire_accept_answer(Answer *answer);

#endif
