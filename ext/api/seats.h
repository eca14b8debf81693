/* The table `seats`: seats.c reads it and seats_write.c writes it. */
#ifndef ENROLL_SEATS_H
#define ENROLL_SEATS_H

#include "db/db.h"

enum {
  SEATS_LOP,
  SEATS_CAPACITY,
  SEATS_ENROLLED,
  SEATS_HELD,
  SEATS_WAITING,
  SEATS_REMAINING,
  SEATS_WIDTH
};

PRIVATE const sqlite3_module *seats_module(void);
PRIVATE int seats_update(sqlite3_vtab *table, int argc, sqlite3_value **argv, i64 *rowid);

#endif
