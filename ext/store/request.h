/* What a caller asks for, and what they are told. */
#ifndef ENROLL_REQUEST_H
#define ENROLL_REQUEST_H

#include "rules/rules.h"

enum { LIST_MAX = 1000, REASON_MAX = 1000, WISHES_MAX = 100, ALTERNATIVES_MAX = 10 };

/* Where a code stands in a list of wishes. */
enum { RANK_ALONE = '.', RANK_ARRAY = '[', RANK_ALTERNATIVE = '|' };

typedef enum Verb {
  VERB_ENROLL,
  VERB_UNENROLL,
  VERB_SWAP,
  VERB_ALL,
  VERB_CHANGE,
  VERB_HOLD,
  VERB_WAIT,
  VERB_OVERRIDE,
  VERB_COURSES,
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

  /* Of VERB_COURSES, whose adds are the alternatives of each wish in turn. */
  const char *ranks; /* a RANK_… for each code: ["A",["B","C"]] has ".[|" */
  const char *term;  /* or NULL */
  Arena *answers;    /* where Answer.plan is to be kept; NULL for the draft */
} Request;

/* Unused fields are 0 or empty. */
typedef struct Answer {
  Outcome outcome;
  int replayed;
  int limited; /* the search for its plan ran out of steps */
  i64 position;
  i64 ticket; /* when the position has yet to be counted */
  i64 expires_at;
  const char *plan; /* of VERB_COURSES: the JSON that enroll_plan() returns */
  char lop[ID_SIZE];
  char with[ID_SIZE];
} Answer;

#endif
