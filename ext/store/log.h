/* enroll_log. */
#ifndef ENROLL_LOG_H
#define ENROLL_LOG_H

#include "store/class.h"

/* Adds a row for the draft's cause. student and note may be NULL, and must last as long as the draft. */
PRIVATE void log_event_by_code(Draft *draft, Event event, const char *code, const char *student,
                               const char *note);

static inline void log_event(Draft *draft, Event event, const Class *lop, const char *student,
                             const char *note) {
  log_event_by_code(draft, event, class_code(lop), student, note);
}

/* Forgets the events that are not yet written. */
static inline void log_discard(Draft *draft) {
  draft->log.rows = 0;
}

/* The id that the next event will get. */
PRIVATE i64 log_next_id(Draft *draft);
PRIVATE void log_write(Draft *draft);

#endif
