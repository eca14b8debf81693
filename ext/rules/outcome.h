/* The words that a call can answer. */
#ifndef ENROLL_OUTCOME_H
#define ENROLL_OUTCOME_H

#include "db/db.h"

typedef enum Outcome {
  OUTCOME_NONE, /* no answer yet, or no objection */
  OUTCOME_ENROLLED,
  OUTCOME_DROPPED,
  OUTCOME_CHANGED,
  OUTCOME_HELD,
  OUTCOME_WAITLISTED,
  /* The refusals, in order of precedence. */
  OUTCOME_NO_SUCH_CLASS,
  OUTCOME_NOT_ENROLLED,
  OUTCOME_ALREADY_ENROLLED,
  OUTCOME_ALREADY_WAITLISTED,
  OUTCOME_CLOSED,
  OUTCOME_MISSING_REQUISITE,
  OUTCOME_SAME_COURSE,
  OUTCOME_INCOMPLETE,
  OUTCOME_TIME_CLASH,
  OUTCOME_CREDIT_LIMIT,
  OUTCOME_FULL,
  OUTCOME_RESERVED,
  OUTCOME_INVALID, /* a row of a batch that cannot be used */
  OUTCOME_COUNT
} Outcome;

static inline bool outcome_is_refusal(Outcome outcome) {
  return outcome >= OUTCOME_NO_SUCH_CLASS;
}

PRIVATE const char *outcome_word(Outcome outcome);
PRIVATE const char *outcome_sentence(Outcome outcome, bool vietnamese);

/* OUTCOME_NONE if it is no outcome's word. */
PRIVATE Outcome outcome_of_word(const char *word);

#endif
