/* What a caller asks for, and what they are told. */
#ifndef ENROLL_REQUEST_H
#define ENROLL_REQUEST_H

#include "rules/rules.h"

enum { LIST_MAX = 1000, REASON_MAX = 1000 };

typedef enum Verb {
  VERB_ENROLL,
  VERB_UNENROLL,
  VERB_SWAP,
  VERB_ALL,
  VERB_CHANGE,
  VERB_HOLD,
  VERB_WAIT,
  VERB_OVERRIDE,
  VERB_COUNT
} Verb;

/* Who asked and why. It goes from the call to the log. Each part may be NULL. */
typedef struct Cause {
  const char *request_id;
  const char *actor;
  const char *note; /* an override's reason */
} Cause;

/* This student, drop these, add those. */
typedef struct Request {
  Verb verb;
  const char *student;
  const char *const *codes; /* the drops, then the adds; at least one */
  int drops, adds;
  i64 seconds;     /* of a hold */
  unsigned waived; /* RULE() of each refusal that an override waives */
  Cause cause;
} Request;

/* It holds no pointers, so that it can cross to another process. Unused fields are 0 or empty. */
typedef struct Answer {
  Outcome outcome;
  int replayed;
  i64 position;
  i64 ticket; /* when the position has yet to be counted */
  i64 expires_at;
  char lop[ID_SIZE];
  char with[ID_SIZE];
} Answer;

#endif
