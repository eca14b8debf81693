/* A student's list of wishes, planned and perhaps taken. */
#ifndef ENROLL_WISHES_H
#define ENROLL_WISHES_H

#include "engine/search.h"

/* Answers a request of VERB_COURSES. It is OUTCOME_INVALID if a course needs its term named. */
PRIVATE void wishes_decide(Draft *draft, const Request *request, Answer *answer);

/* Has each class that the request may take settled, before any search. */
PRIVATE void wishes_settle_later(Draft *draft, const Request *request);

/* What this code asks for. False if it is a course that is open in two terms, and term is NULL. */
PRIVATE bool wishes_find_goal(Menus *menus, const char *code, const char *term, Goal *goal);
PRIVATE void wishes_fail_for_term(Db *db, const char *code);

/* Outside a batch, such an answer is an error. */
static inline void wishes_require_term(Db *db, const Answer *answer) {
  if (!db->rc && answer->outcome == OUTCOME_INVALID) wishes_fail_for_term(db, answer->lop);
}

#endif
