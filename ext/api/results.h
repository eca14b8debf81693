/* The table enroll_results. */
#ifndef ENROLL_RESULTS_H
#define ENROLL_RESULTS_H

#include "db/db.h"

PRIVATE const sqlite3_module *results_module(void);

#endif
