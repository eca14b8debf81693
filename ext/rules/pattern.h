/* The ways to take a course, from enroll_pattern. Two rules judge by them. */
#ifndef ENROLL_PATTERN_H
#define ENROLL_PATTERN_H

#include "rules/change.h"

static inline bool pattern_has(const Pattern *pattern, const Name *kind) {
  const Item *item = pattern->kinds;
  while (item && item->name != kind) item = item->next;
  return item != NULL;
}

/*
** The first entry of this section's course, held at least at `level`, whose kind the pattern lacks.
** NULL if they all fit.
*/
static inline const Entry *pattern_misfit(const Pattern *pattern, const Change *change,
                                          const Section *section, Standing level, Moment moment) {
  FOR_EACH_ENTRY (entry, change) {
    if (entry->at[moment] >= level && sections_share_course(section, entry->section) &&
        !pattern_has(pattern, entry->section->kind)) {
      return entry;
    }
  }
  return NULL;
}

#endif
