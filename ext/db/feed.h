/* Shows an array to SQL, so that one statement can insert all of it. */
#ifndef ENROLL_FEED_H
#define ENROLL_FEED_H

#include "db/db.h"

typedef struct Feed {
  const char **cells; /* row after row; NULL for SQL NULL */
  int width, rows;
} Feed;

/* Runs a write that reads enroll_feed(enroll_1, …, enroll_6) and must add every row to table. */
PRIVATE void feed_write(Db *db, const char *table, const char *sql, Feed feed, const Param *params);
PRIVATE const sqlite3_module *feed_module(void);

#endif
