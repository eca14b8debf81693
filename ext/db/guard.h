/* All or nothing, inside or outside the caller's transaction. */
#ifndef ENROLL_GUARD_H
#define ENROLL_GUARD_H

#include "db/db.h"

/*
** Takes the write lock and runs work. If work leaves an error, all that it wrote is undone.
** In autocommit, success means that it has committed and is on the disk.
**
** Returns whether the work stands. It can stand with an error, if only the sync failed.
*/
PRIVATE bool guard_run(Db *db, void (*work)(void *argument), void *argument);

/* Records that error. */
PRIVATE void guard_fail_unsynced(Db *db);

/* Refuses a connection that may not write, before a snapshot can make it look as if it worked. */
PRIVATE void guard_require_writable(Db *db);

PRIVATE bool guard_journal_mode_is(Db *db, const char *mode);
PRIVATE const sqlite3_module *guard_module(void);

/* dqlite.c */

PRIVATE bool guard_is_on_dqlite(Db *db);

/* Refuses a write that dqlite would not replicate. On any other host it does nothing. */
PRIVATE void guard_prepare_dqlite(Db *db);

#endif
