/* A draft, in the sense of sport: students take turns, and each turn gives one wish. */
#ifndef ENROLL_ALLOCATION_H
#define ENROLL_ALLOCATION_H

#include "batch/batch.h"

/*
** As batch_run(), for rows that are each one wish of VERB_COURSES. BatchRow.lop stays as `fill` left
** it. BatchRow.group is the tier: the students of each have a whole draft before those of the next.
*/
PRIVATE char *allocation_run(Batch *batch, Ledger *ledger,
                             void (*fill)(Batch *batch, void *argument), void *argument);

#endif
