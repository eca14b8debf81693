/* Students in a draft. */
#ifndef ENROLL_STUDENT_H
#define ENROLL_STUDENT_H

#include "store/class.h"

struct Student {
  MapNode node;
  const char *id;
  Arena *arena;           /* for its places */
  struct Place *places;   /* every hold and wait, and the seats that have been asked about */
  const Profile *profile; /* set once places has the whole timetable */
};

PRIVATE Student *student_find(Draft *draft, const char *id);

/* A student who is not yet in the draft, and is known to have no hold or wait. */
PRIVATE Student *student_add(Draft *draft, const char *id);

/* A student who is kept in this arena and not in the draft, and so can be judged but not changed. */
PRIVATE Student *student_borrow(Draft *draft, const char *id, Arena *arena);

/* Whether comparing this id in C gives the same result as the column would. */
PRIVATE bool student_id_is_plain(const Schema *schema, const char *id);
PRIVATE void student_load_timetable(Draft *draft, Student *student);

/* Gives every seat in the class a Place, unless there are more than limit. */
PRIVATE void student_load_roster(Draft *draft, Class *lop, i64 limit);

static inline const char *student_id(const Student *student) {
  return student->id;
}

#endif
