/* How many seats of a class each cohort with a reserve has taken. */
#ifndef ENROLL_RESERVES_H
#define ENROLL_RESERVES_H

#include "store/class.h"

/* Sets lop->reserve_use, if a reserve is in force. row is the class's class_lookup(). */
PRIVATE void reserves_load(Draft *draft, Class *lop, sqlite3_stmt *row);

/* Erases the counts that a change of cohort has spoilt. It comes before the class rows are written. */
PRIVATE void reserves_write(Draft *draft);

#endif
