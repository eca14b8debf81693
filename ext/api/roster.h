/* The virtual table enroll_roster. */
#ifndef ENROLL_ROSTER_TABLE_H
#define ENROLL_ROSTER_TABLE_H

#include "db/db.h"

PRIVATE const sqlite3_module *roster_module(void);

#endif
