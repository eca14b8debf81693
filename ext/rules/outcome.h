/* The words that a call can answer, and the words of the log. */
#ifndef ENROLL_OUTCOME_H
#define ENROLL_OUTCOME_H

#include "db/db.h"

/* Which refusal wins is settled by the list in rules.c, not here. */
typedef enum Outcome {
  OUTCOME_NONE = 0, /* no answer yet, or no objection */
  OUTCOME_ENROLLED,
  OUTCOME_PARTIAL,
  OUTCOME_DROPPED,
  OUTCOME_CHANGED,
  OUTCOME_HELD,
  OUTCOME_WAITLISTED,
  OUTCOME_NO_SUCH_CLASS,
  OUTCOME_NOT_ENROLLED,
  OUTCOME_ALREADY_ENROLLED,
  OUTCOME_ALREADY_WAITLISTED,
  OUTCOME_BLOCKED,
  OUTCOME_CLOSED,
  OUTCOME_MISSING_REQUISITE,
  OUTCOME_SAME_COURSE,
  OUTCOME_INCOMPLETE,
  OUTCOME_TIME_CLASH,
  OUTCOME_CREDIT_LIMIT,
  OUTCOME_CREDIT_FLOOR,
  OUTCOME_FULL,
  OUTCOME_RESERVED,
  OUTCOME_INVALID, /* a row of a batch that cannot be used */
  OUTCOME_COUNT
} Outcome;

typedef enum Event {
  EVENT_ENROLLED,
  EVENT_DROPPED,
  EVENT_HELD,
  EVENT_RELEASED,
  EVENT_EXPIRED,
  EVENT_WAITLISTED,
  EVENT_LEFT,
  EVENT_PROMOTED,
  EVENT_OFFERED,
  EVENT_SKIPPED,
  EVENT_CANCELLED,
  EVENT_CAPACITY,
  EVENT_RENAMED,
  EVENT_REMOVED,
  EVENT_REPAIRED,
  EVENT_ROLLOVER, /* written by sql/rollover.sql */
  EVENT_COUNT
} Event;

PRIVATE bool outcome_is_refusal(Outcome outcome);
PRIVATE const char *outcome_word(Outcome outcome);
PRIVATE const char *event_word(Event event);

/* OUTCOME_NONE if it is no outcome's word. */
PRIVATE Outcome outcome_of_word(const char *word);

/*
** The sentence for an outcome or an event, or NULL for any other word. In a preview a success is
** worded as something that could happen.
*/
PRIVATE const char *sentence_of_word(const char *word, bool vietnamese, bool preview);

#endif
