/* Counting a student's credits: once for each course, within one term. */
#ifndef ENROLL_CREDITS_H
#define ENROLL_CREDITS_H

#include "rules/change.h"

/* The first entry of this section's course that is held at least at `level` at that moment. */
static inline const Entry *first_of_course(const Change *change, const Section *section,
                                           Standing level, Moment moment) {
  FOR_EACH_ENTRY (entry, change) {
    if (entry->at[moment] >= level && sections_share_course(section, entry->section)) return entry;
  }
  return NULL;
}

static inline i64 credits_in_term(const Change *change, const Name *term, Standing level,
                                  Moment moment) {
  i64 credits = 0;
  FOR_EACH_ENTRY (entry, change) {
    const Section *section = entry->section;
    if (section->term == term && first_of_course(change, section, level, moment) == entry) {
      credits += section->course->credits;
    }
  }
  return credits;
}

#endif
