/* Promotion from a waitlist. */
#ifndef ENROLL_WAITLIST_H
#define ENROLL_WAITLIST_H

#include "store/place.h"

/* Gives the class's free seats to its eligible waiters, in order. */
PRIVATE void waitlist_promote(Draft *draft, Class *lop);

/* Has the student's waits examined again, now that their timetable has changed. */
PRIVATE void waitlist_reconsider(Draft *draft, const Student *student);

/* Stages a seat as a waiter gets it, and judges it by every rule but `incomplete`. */
PRIVATE Verdict waitlist_stage(Draft *draft, Place *place);

/* Replaces what is staged with an offer. */
PRIVATE void waitlist_offer(Draft *draft, Place *place, const char *request_id);

#endif
