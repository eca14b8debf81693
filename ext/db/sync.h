/* Puts a commit on the disk where the connection's own settings would leave it in the cache. */
#ifndef ENROLL_SYNC_H
#define ENROLL_SYNC_H

#include "db/db.h"

/* The values of PRAGMA synchronous. */
typedef enum SyncLevel { SYNC_OFF = 0, SYNC_NORMAL = 1, SYNC_FULL = 2, SYNC_EXTRA = 3 } SyncLevel;

typedef struct SyncSettings {
  SyncLevel level;
  bool fullfsync;
} SyncSettings;

PRIVATE SyncSettings sync_read_settings(Db *db);

/* Syncs what SQLite's last commit did not. Runs no SQL, and returns an SQLite result code. */
PRIVATE int sync_last_commit(sqlite3 *handle, SyncSettings pragmas);

#endif
