/* Shows an array to SQL, so that one statement can insert all of it. */
#ifndef ENROLL_FEED_H
#define ENROLL_FEED_H

#include "db/db.h"

typedef struct Pair {
  const char *first, *second;
} Pair;

/* Runs a write that reads enroll_feed(enroll_first, enroll_second) and must add every pair. */
PRIVATE void feed_write(Db *db, const char *table, const char *sql, const Pair *pairs, int count);
PRIVATE const sqlite3_module *feed_module(void);

#endif
