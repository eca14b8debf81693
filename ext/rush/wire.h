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

typedef struct WireAnswer {
  Answer answer; /* its pointer means nothing */
  char plan[QUEUE_ANSWER_MAX - sizeof(Answer)];
} WireAnswer;

/* Returns how many of its bytes are in use, or 0 if the answer does not fit. */
PRIVATE size_t wire_pack_answer(const Answer *answer, WireAnswer *wire);

/* How many bytes to read for this request's answer. */
PRIVATE size_t wire_answer_size(const Request *request);

/* False if it is not an answer. */
PRIVATE bool wire_unpack_answer(const WireAnswer *wire, const Request *request, Answer *answer);

#endif
