/* The classes of a course, kept in the catalog. */
#ifndef ENROLL_OFFERING_H
#define ENROLL_OFFERING_H

#include "rules/catalog.h"

typedef struct Offering {
  const Section **sections; /* those that exist, of every term, in the order of their rows */
  int count;
  bool linked; /* the course has patterns, or a class with a parent or needs */
} Offering;

/* NULL only after an error. */
PRIVATE const Offering *offering_of(Catalog *catalog, const Course *course);

/* The classes of the course that a user typed; NULL if it has none. The catalog may be NULL. */
PRIVATE const Offering *offering_named(Catalog *catalog, const char *spelling);

static inline bool section_has_links(const Section *section) {
  return section && section->course &&
         (section->parent || section->needs || section->course->patterns);
}

#endif
