/* The table-valued function enroll_options. */
#ifndef ENROLL_OPTIONS_TABLE_H
#define ENROLL_OPTIONS_TABLE_H

#include "db/db.h"

PRIVATE const sqlite3_module *options_module(void);

#endif
