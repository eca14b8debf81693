/* A draft, in the sense of sport: students take turns, and each turn gives one wish. */
#ifndef ENROLL_ALLOCATION_H
#define ENROLL_ALLOCATION_H

#include "batch/batch.h"

/*
** As batch_run(), for rows that are each one wish of VERB_COURSES. They are all read first, and
** BatchRow.lop stays as `fill` left it.
*/
PRIVATE char *allocation_run(Batch *batch, Ledger *ledger,
                             void (*fill)(Batch *batch, void *argument), void *argument);

#endif
