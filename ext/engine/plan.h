/* One student's change is staged, judged, then applied or discarded. */
#ifndef ENROLL_PLAN_H
#define ENROLL_PLAN_H

#include "store/place.h"

PRIVATE void plan_stage(Draft *draft, Place *place, Standing after);

/* Also drops the student's other classes of the same course and kind. */
PRIVATE void plan_drop_alternatives(Draft *draft, const Place *place);
PRIVATE Verdict plan_judge(Draft *draft, Student *student, unsigned rules);
PRIVATE void plan_discard(Draft *draft);

/* How the adds of a plan are to be recorded. */
typedef struct Grant {
  const char *word; /* for the log */
  i64 seconds;      /* of a hold */
  bool offered;
  const char *request_id;
} Grant;

PRIVATE void plan_apply(Draft *draft, Student *student, Grant grant);

#endif
