/* One student's change is staged, judged, then applied or discarded. */
#ifndef ENROLL_PLAN_H
#define ENROLL_PLAN_H

#include "store/place.h"

PRIVATE void plan_stage(Draft *draft, Place *place, Standing after);

/* Also drops the student's other classes of the same course and kind. */
PRIVATE void plan_drop_alternatives(Draft *draft, const Place *place);

/* The first objection among these rules. The second form has an override's refusals waived. */
PRIVATE Verdict plan_judge(Draft *draft, Student *student, unsigned rules);
PRIVATE Verdict plan_judge_waiving(Draft *draft, Student *student, unsigned rules, unsigned waived);

/* RULE() of every one of these rules that objects. */
PRIVATE unsigned plan_list_refusals(Draft *draft, Student *student, unsigned rules);

/* When a hold on what is staged ends: after `seconds`, or once it could no longer be confirmed. */
PRIVATE i64 plan_hold_until(Draft *draft, Student *student, i64 seconds);
PRIVATE void plan_discard(Draft *draft);

/* How the adds of a plan are to be recorded. */
typedef struct Grant {
  Event event;
  i64 expires_at; /* of a hold */
  bool offered;
  bool keeps_waits; /* for other classes of the course, since the student did not choose this one */
} Grant;

PRIVATE void plan_apply(Draft *draft, Student *student, Grant grant);

#endif
