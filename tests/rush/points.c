/*
** Counts the points that a client passes, and stops it at one. The extension has no test hooks, so
** they come from a VFS, from SQLite's hooks, and from the linker's --wrap (see rush.mk).
*/
#include "rush/stage.h"

#include <errno.h>
#include <sys/shm.h>
#include <unistd.h>

#include "rush/receipt.h"

enum { WAL_WRITE_LOCK = 0, CHECKPOINT_PAGES = 1000, SYNC_MICROSECONDS = 200 };
#define UNIX_EPOCH_MILLISECONDS 210866760000000LL

_Thread_local Client *this_client;

static void count_and_stop(Client *client, Point point) {
  if (++client->passed[point] != client->stop_count || client->stop_point != (int)point) return;
  client->stopped = true;
  while (sem_wait(&client->resumed) != 0) continue;
}

static void reach(Point point) {
  if (!this_client) return;
  if (point != ANY_STEP) count_and_stop(this_client, point);
  count_and_stop(this_client, ANY_STEP);
}

/* The VFS is SQLite's own, with a few methods of each file replaced. */

typedef struct Methods {
  sqlite3_io_methods watched;
  const sqlite3_io_methods *real;
} Methods;

static sqlite3_vfs *real_vfs;
static Methods database_methods, wal_methods;
static _Thread_local bool just_synced;

static int write_wal(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset) {
  reach(WRITING_WAL);
  return wal_methods.real->xWrite(file, data, size, offset);
}

/* A kill loses nothing that was written, so a pause can stand in for the disk. */
static int pretend_to_sync(sqlite3_file *file, int flags) {
  (void)file, (void)flags;
  usleep(SYNC_MICROSECONDS);
  return SQLITE_OK;
}

static int sync_wal(sqlite3_file *file, int flags) {
  reach(SYNCING);
  if (this_client && this_client->failing_syncs > 0) {
    this_client->failing_syncs--;
    return SQLITE_IOERR_FSYNC;
  }
  int rc = pretend_to_sync(file, flags);
  just_synced = true;
  reach(SYNCED);
  return rc;
}

static int lock_index(sqlite3_file *file, int offset, int count, int flags) {
  bool to_write = offset == WAL_WRITE_LOCK && flags == (SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE);
  just_synced = false;
  reach(to_write ? LOCKING : ANY_STEP);
  int rc = database_methods.real->xShmLock(file, offset, count, flags);
  if (this_client && to_write && rc == SQLITE_OK) {
    stage->last_writer = this_client;
    reach(LOCKED);
  }
  return rc;
}

static void order_index(sqlite3_file *file) {
  database_methods.real->xShmBarrier(file);
  if (just_synced) reach(PUBLISHING);
}

/* The copies are made as the stage is set, before there are threads. */
static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out) {
  (void)vfs;
  int rc = real_vfs->xOpen(real_vfs, name, file, flags, out);
  if (rc != SQLITE_OK || !(flags & (SQLITE_OPEN_WAL | SQLITE_OPEN_MAIN_DB))) return rc;
  Methods *methods = flags & SQLITE_OPEN_WAL ? &wal_methods : &database_methods;
  if (!methods->real) {
    *methods = (Methods){*file->pMethods, file->pMethods};
    wal_methods.watched.xWrite = write_wal;
    wal_methods.watched.xSync = sync_wal;
    database_methods.watched.xSync = pretend_to_sync;
    database_methods.watched.xShmLock = lock_index;
    database_methods.watched.xShmBarrier = order_index;
  }
  file->pMethods = &methods->watched;
  return rc;
}

static int tell_time(sqlite3_vfs *vfs, sqlite3_int64 *milliseconds) {
  (void)vfs;
  if (!stage->now) return real_vfs->xCurrentTimeInt64(real_vfs, milliseconds);
  *milliseconds = UNIX_EPOCH_MILLISECONDS + stage->now * 1000;
  return SQLITE_OK;
}

void watch_files(void) {
  static sqlite3_vfs watched;
  real_vfs = allocated(sqlite3_vfs_find(NULL));
  watched = *real_vfs;
  watched.zName = "watched";
  watched.xOpen = open_file;
  watched.xCurrentTimeInt64 = tell_time;
  EXPECT(sqlite3_vfs_register(&watched, true) == SQLITE_OK);
}

static void on_update(void *unused, int action, const char *schema, const char *table, i64 rowid) {
  (void)unused, (void)schema, (void)rowid;
  if (action == SQLITE_INSERT && strcmp(table, "dangky") == 0) reach(INSERTED);
}

/* It replaces SQLite's own hook, which would checkpoint. */
static int on_commit(void *unused, sqlite3 *handle, const char *schema, int pages) {
  (void)unused;
  reach(COMMITTED);
  if (pages >= CHECKPOINT_PAGES) (void)sqlite3_wal_checkpoint(handle, schema);
  return SQLITE_OK;
}

void watch_connection(sqlite3 *handle) {
  sqlite3_update_hook(handle, on_update, NULL);
  sqlite3_wal_hook(handle, on_commit, NULL);
}

/* rush.mk wraps each function that is named at the start of a line by one of these macros. */

#define WRAP(function) __typeof__(function) __real_##function, __wrap_##function
#define WRAP_STEP(function, point)                                                                 \
  WRAP(function);                                                                                  \
  void __wrap_##function(Visit *visit) {                                                           \
    reach(point);                                                                                  \
    __real_##function(visit);                                                                      \
  }
#define WRAP_MUTEX(function)                                                                       \
  WRAP(function);                                                                                  \
  int __wrap_##function(pthread_mutex_t *mutex) {                                                  \
    reach(ANY_STEP);                                                                               \
    int result = __real_##function(mutex);                                                         \
    reach(ANY_STEP);                                                                               \
    return result;                                                                                 \
  }

WRAP_STEP(queue_step_down, STEPPING_DOWN)
WRAP_STEP(queue_leave, LEAVING)
WRAP_MUTEX(pthread_mutex_trylock)
WRAP_MUTEX(pthread_mutex_unlock)

WRAP(queue_join);
bool __wrap_queue_join(Visit *visit, Queue *queue, uint64_t fingerprint, const void *request,
                       size_t size) {
  bool joined = __real_queue_join(visit, queue, fingerprint, request, size);
  if (this_client) this_client->queue = queue;
  if (joined) reach(JOINED);
  return joined;
}

WRAP(queue_await);
Turn __wrap_queue_await(Visit *visit, i64 milliseconds) {
  reach(WAITING);
  return __real_queue_await(visit, milliseconds);
}

WRAP(queue_claim);
int __wrap_queue_claim(Visit *visit, char request[QUEUE_REQUEST_MAX], size_t *size) {
  int slot = __real_queue_claim(visit, request, size);
  if (slot >= 0) reach(CLAIMED);
  return slot;
}

WRAP(queue_pass_stalled);
void __wrap_queue_pass_stalled(Visit *visit) {
  if (stage->passes_stalled) __real_queue_pass_stalled(visit);
}

WRAP(receipt_write);
void __wrap_receipt_write(Ledger *ledger, i64 queue_id, i64 round) {
  reach(ANY_STEP);
  __real_receipt_write(ledger, queue_id, round);
  reach(COMMITTING);
}

WRAP(queue_end_round);
void __wrap_queue_end_round(Visit *visit, RoundEnd end) {
  reach(ENDING_ROUND);
  __real_queue_end_round(visit, end);
}

WRAP(monotonic_microseconds);
i64 __wrap_monotonic_microseconds(void) {
  return __real_monotonic_microseconds() + stage->skipped * 1000LL;
}

WRAP(pid_namespace);
i64 __wrap_pid_namespace(void) {
  return this_client && this_client->lacks_proc ? 0 : __real_pid_namespace();
}

WRAP(bell_ring);
void __wrap_bell_ring(Bell *bell) {
  reach(WAKING);
  __real_bell_ring(bell);
}

WRAP(shmat);
void *__wrap_shmat(int segment, const void *address, int flags) {
  if (this_client) this_client->segment = segment;
  reach(ATTACHING);
  if (this_client) this_client->passed[ATTACHED]++;
  return __real_shmat(segment, address, flags);
}

WRAP(shmget);
int __wrap_shmget(key_t key, size_t size, int flags) {
  if (!stage->no_segments) return __real_shmget(key, size, flags);
  errno = ENOSPC;
  return -1;
}

WRAP(file_try_lock);
bool __wrap_file_try_lock(int file, int byte) {
  if (__real_file_try_lock(file, byte)) return true;
  reach(LOCATOR_BUSY);
  return false;
}
