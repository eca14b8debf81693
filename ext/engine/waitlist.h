/* Walking queues. */
#ifndef ENROLL_WAITLIST_H
#define ENROLL_WAITLIST_H

#include "store/place.h"

/* Gives free seats to eligible waiters, in order: in this class and those after it in its pool. */
PRIVATE void waitlist_promote(Draft *draft, Class *first);

/* Has the student's waits examined again, now that their timetable has changed. */
PRIVATE void waitlist_reconsider(Draft *draft, const Student *student);

#endif
