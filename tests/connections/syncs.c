/*
** usage: connections-syncs LIBRARY
**
** What each commit syncs. The trace has a letter for each sync: w for the WAL, j for the journal,
** d for the database and f for its folder. tests/fault/crash.c cuts the power.
*/
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fault/disk.h"
#include "support/query.h"

#define WAL_NORMAL "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
#define RUSH "PRAGMA busy_timeout = 5000; SELECT enroll_config('rush', 1);"
#define CALL "SELECT enroll('A', 'S');"
#define OTHER_WRITE "INSERT INTO other VALUES(1);"

static const char *library;
static char trace[32];
static char failing; /* the letter of the syncs that fail */

static bool note_sync(char letter) {
  size_t used = strlen(trace);
  snprintf(trace + used, sizeof trace - used, "%c", letter);
  return letter != failing;
}

static int on_disk(Operation operation, const char *path) {
  if (operation == DISK_SYNC_DELETE) note_sync('f');
  if (operation != DISK_SYNC) return SQLITE_OK;
  const char *letter = strstr(path, ".db-wal") ? "w" : strstr(path, ".db-journal") ? "j" : "d";
  return note_sync(*letter) ? SQLITE_OK : SQLITE_IOERR_FSYNC;
}

/* Takes the place of the C library's, for files that SQLite has closed. */
int fsync(int fd) {
  struct stat status;
  if (fstat(fd, &status) != 0) bail_out("synced a closed file");
  errno = EIO;
  return note_sync(S_ISDIR(status.st_mode) ? 'f' : 'j') ? 0 : -1;
}

static sqlite3 *open_term(const char *folder, const char *set_up) {
  char path[900];
  snprintf(path, sizeof path, "%s/term.db", folder);
  sqlite3 *handle = open_database(path, CREATE_OR_OPEN, library);
  must(handle, "SELECT enroll_init(); INSERT INTO lop VALUES('A', 9); CREATE TABLE other(x)");
  must(handle, set_up);
  must(handle, OTHER_WRITE);
  trace[0] = '\0';
  return handle;
}

static void expect_syncs(const char *name, const char *set_up, const char *sql,
                         const char *expected) {
  char *folder = scratch_create();
  sqlite3 *handle = open_term(folder, set_up);
  Reply before = ask(handle, "PRAGMA synchronous");
  must(handle, sql);
  if (strcmp(trace, expected) != 0) printf("# synced \"%s\", not \"%s\"\n", trace, expected);
  tap_report(!strcmp(trace, expected) && answers(handle, "PRAGMA synchronous", before.text),
             "syncs: %s", name);
  must_close(handle);
  scratch_remove(folder);
}

static void expect_failure_told(const char *name, const char *set_up, char letter) {
  char *folder = scratch_create();
  sqlite3 *handle = open_term(folder, set_up);
  failing = letter;
  bool told = fails(handle, "SELECT enroll('A', 'S', 'r')", SQLITE_IOERR,
                    "enroll: the call was applied, but could not be synced*");
  failing = '\0';
  trace[0] = '\0';
  tap_report(told && answers(handle, "SELECT enroll('A', 'S', 'r')", "enrolled") &&
                 strchr(trace, letter) && is_sound(handle),
             "syncs: a failure is reported %s, and sending the call again syncs", name);
  must_close(handle);
  scratch_remove(folder);
}

int main(int argc, char **argv) {
  if (argc != 2) bail_out("usage: connections-syncs LIBRARY");
  library = argv[1];
  disk_install(on_disk);
  expect_syncs("a call under NORMAL syncs the WAL once", WAL_NORMAL, CALL, "w");
  expect_syncs("so does one in rush mode", WAL_NORMAL RUSH, CALL, "w");
  expect_syncs("so does a transaction of calls", WAL_NORMAL,
               "BEGIN;" CALL "SELECT enroll('A', 'T');" OTHER_WRITE "COMMIT", "w");
  expect_syncs("so does a savepoint", WAL_NORMAL, "SAVEPOINT s;" CALL "RELEASE s", "w");
  expect_syncs("so does a batch", WAL_NORMAL, "SELECT enroll_batch('VALUES(''A'', 1)')", "w");
  expect_syncs("so does a write to seats", WAL_NORMAL, "UPDATE seats SET capacity = 5", "w");
  expect_syncs("later commits are not synced", WAL_NORMAL CALL, OTHER_WRITE, "");
  expect_syncs("nor one after a rollback", WAL_NORMAL, "BEGIN;" CALL "ROLLBACK;" OTHER_WRITE, "");
  expect_syncs("nor a refusal", WAL_NORMAL CALL, CALL, "");
  expect_syncs("FULL is synced only once", WAL_NORMAL CALL "PRAGMA synchronous = FULL",
               "SELECT enroll('A', 'T')", "w");
  expect_syncs("the setting sync opts out", WAL_NORMAL "SELECT enroll_config('sync', 0);", CALL,
               "");
  expect_syncs("also in rush mode", WAL_NORMAL RUSH "SELECT enroll_config('sync', 0);", CALL, "");
  expect_syncs("and opts in again",
               WAL_NORMAL "SELECT enroll_config('sync', 0); SELECT enroll_config('sync', 1);", CALL,
               "w");
  expect_syncs("OFF stays off", "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF", CALL, "");
  expect_syncs("OFF stays off with a journal", "PRAGMA synchronous = OFF", CALL, "");
  expect_syncs("a deleted journal's folder is synced", "PRAGMA synchronous = NORMAL", CALL, "jdf");
  expect_syncs("also under FULL", "PRAGMA synchronous = FULL", CALL, "jjdf");
  expect_syncs("and only once under EXTRA", "PRAGMA synchronous = EXTRA", CALL, "jjdf");
  expect_syncs("an emptied journal is synced",
               "PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = NORMAL", CALL, "jdfj");
  expect_failure_told("with WAL", WAL_NORMAL, 'w');
  expect_failure_told("in rush mode", WAL_NORMAL RUSH, 'w');
  expect_failure_told("with a journal", "", 'f');
  return tap_status();
}
