/* Expiring holds and promoting waiters. */
#ifndef ENROLL_SETTLE_H
#define ENROLL_SETTLE_H

#include "store/place.h"

PRIVATE void settle_later(Draft *draft, Class *lop);
PRIVATE void settle_student_later(Draft *draft, const Student *student);

/* The class, which may be NULL, with every class of its course and their parents. */
PRIVATE void settle_course_later(Draft *draft, Class *lop);
PRIVATE void settle_now(Draft *draft);
PRIVATE void settle_expiries(Draft *draft, Class *lop);

#endif
