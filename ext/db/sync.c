/*
** The last step of a commit is a write to the WAL, or the removal of the rollback journal. A power
** cut undoes the commit unless that step is synced, and SQLite leaves it unsynced in these cases:
**
**   journal_mode   synchronous    what is left to sync
**   WAL            NORMAL         the WAL
**   TRUNCATE       NORMAL         the emptied journal
**   DELETE         NORMAL, FULL   the folder that held the journal
*/
#include "db/sync.h"

#include "db/host.h"

#ifndef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#endif

SyncSettings sync_read_settings(Db *db) {
  /* Where a setting is hidden, one sync too many is harmless. */
  SyncLevel level = (SyncLevel)host_read_pragma(db, "PRAGMA main.synchronous", SYNC_NORMAL);
  return (SyncSettings){level, level == SYNC_NORMAL && host_read_pragma(db, "PRAGMA fullfsync", 1)};
}

#ifdef _WIN32

/* SQLite keeps an emptied journal open here, and cannot sync a folder at any setting. */
static int sync_closed_journal(const char *journal, SyncLevel level) {
  (void)journal, (void)level;
  return SQLITE_OK;
}

#else

/* On the stack, since the commit cannot fail any more. SQLite's own limit on a path is 512. */
enum { FOLDER_SIZE = 4096 };

/* As in SQLite, a folder that may not be read, or whose file system cannot sync it, is no error. */
static int sync_path(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return errno == ENOENT || errno == EACCES ? SQLITE_OK : SQLITE_IOERR_FSYNC;
  bool synced = fsync(file) == 0 || errno == EINVAL;
  return close(file) == 0 && synced ? SQLITE_OK : SQLITE_IOERR_FSYNC;
}

/* Closing a file drops the process's locks on it, but SQLite locks neither of these. */
static int sync_closed_journal(const char *journal, SyncLevel level) {
  const char *slash = strrchr(journal, '/');
  if (!slash) return SQLITE_OK;
  char folder[FOLDER_SIZE];
  sqlite3_snprintf(sizeof folder, folder, "%.*s", (int)(slash + 1 - journal), journal);
  int rc = sync_path(folder);
  return rc == SQLITE_OK && level == SYNC_NORMAL ? sync_path(journal) : rc;
}

#endif

int sync_last_commit(sqlite3 *handle, SyncSettings pragmas) {
  const char *database = sqlite3_db_filename(handle, "main");
  bool is_a_file = database && *database;
  if (!is_a_file || pragmas.level == SYNC_OFF || pragmas.level == SYNC_EXTRA) return SQLITE_OK;
  sqlite3_file *journal = NULL;
  int rc = sqlite3_file_control(handle, NULL, SQLITE_FCNTL_JOURNAL_POINTER, &journal);
  if (rc != SQLITE_OK) return rc;
  if (!journal || !journal->pMethods) {
    return sync_closed_journal(sqlite3_filename_journal(database), pragmas.level);
  }
  if (pragmas.level == SYNC_FULL) return SQLITE_OK;
  return journal->pMethods->xSync(journal,
                                  pragmas.fullfsync ? SQLITE_SYNC_FULL : SQLITE_SYNC_NORMAL);
}
