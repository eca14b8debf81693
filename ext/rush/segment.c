/*
** The queue lives in a System V shared memory segment, and the file DATABASE-enroll holds a locator
** that says which. Mapping the file itself would let anyone who truncates it crash the host with
** SIGBUS.
**
** The locator is only a hint. A segment is used if its own header names the same locator and
** database; a locator that leads nowhere is replaced. Two queues on one database are slower than
** one but as correct, since each round takes SQLite's write lock, and they merge as connections
** read the locator again.
**
** A robust mutex names its owner by thread id, so processes in different PID namespaces
** (containers) must not share a queue: the death of one would pass for the death of its namesake.
** The file holds a locator for each namespace.
**
** The database file is never opened here: closing it would drop this process's SQLite locks.
*/
#include "rush/segment.h"

#ifdef HAS_RUSH_QUEUE

#include <fcntl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCATOR_CHECK_MILLISECONDS = 1000, LOCATORS_MAX = 64 };

enum { LOCATOR_LOCKS = 8, LOCATOR_LOCK_MILLISECONDS = 200 };

/* Processes built on different C libraries cannot share a mutex. Change it with the layout. */
#ifdef __GLIBC__
#define LAYOUT "enroll 2 glibc"
#else
#define LAYOUT "enroll 2 libc"
#endif

typedef struct Locator {
  char layout[16];
  i64 id; /* random */
  int32_t shmid;
  uint32_t creator;  /* the user, so that a stranger cannot make a segment to fit a stale locator */
  i64 device, inode; /* of the database */
  i64 pid_namespace;
} Locator;

typedef struct Shared {
  Locator locator;
  i64 queue[];
} Shared;

struct Segment {
  Shared *shared; /* NULL while there is no queue */
  Locator locator;
  i64 check_at;
  i64 pid_namespace;
  char path[];
};

static size_t shared_size(void) {
  return sizeof(Shared) + queue_size();
}

/* The queue shows students' requests and can seat them, so any access needs write access. */
static unsigned segment_mode(const struct stat *database) {
  unsigned write = database->st_mode & 0222;
  return write | write << 1;
}

static Shared *map_segment(int shmid) {
  void *memory = shmat(shmid, NULL, 0);
  return (intptr_t)memory == -1 ? NULL : memory;
}

static void detach(Segment *segment) {
  if (segment->shared) (void)shmdt(segment->shared);
  segment->shared = NULL;
}

static bool locator_fits(const Locator *locator, const struct stat *database) {
  struct shmid_ds status;
  return memcmp(locator->layout, LAYOUT, sizeof LAYOUT) == 0 &&
         locator->device == (i64)database->st_dev && locator->inode == (i64)database->st_ino &&
         shmctl(locator->shmid, IPC_STAT, &status) == 0 &&
         status.shm_perm.cuid == locator->creator && status.shm_segsz == shared_size() &&
         (status.shm_perm.mode & 0777) == segment_mode(database);
}

/* Where in the file this namespace's locator is, or is to go. *found is zeroed if it has none. */
static off_t find_locator(const Segment *segment, int file, Locator *found) {
  off_t at = 0;
  for (; pread(file, found, sizeof *found, at) == sizeof *found; at += sizeof *found) {
    if (found->pid_namespace == segment->pid_namespace) return at;
    /* Namespaces come and go, so a file that is full is started afresh, as is one of garbage. */
    if (at == (LOCATORS_MAX - 1) * sizeof *found ||
        !memchr(found->layout, '\0', sizeof found->layout)) {
      at = 0;
      break;
    }
  }
  *found = (Locator){0};
  return at;
}

static bool follow_locator(Segment *segment, int file, const struct stat *database) {
  Locator locator;
  find_locator(segment, file, &locator);
  if (!locator_fits(&locator, database)) return false;
  if (segment->shared && memcmp(&locator, &segment->locator, sizeof locator) == 0) return true;
  Shared *shared = map_segment(locator.shmid);
  if (!shared) return false;
  if (memcmp(&locator, &shared->locator, sizeof locator) != 0) {
    (void)shmdt(shared);
    return false;
  }
  detach(segment);
  segment->shared = shared;
  segment->locator = locator;
  return true;
}

static bool create_segment(Segment *segment, const struct stat *database) {
  detach(segment);
  int shmid = shmget(IPC_PRIVATE, shared_size(), 0600);
  if (shmid < 0) return false;
  segment->shared = map_segment(shmid);
  /* Linux keeps a removed segment, and lets others attach it, until its last user has gone. */
  bool ok = shmctl(shmid, IPC_RMID, NULL) == 0 && segment->shared;
  struct shmid_ds status = {.shm_perm = {.uid = database->st_uid,
                                         .gid = database->st_gid,
                                         .mode = (unsigned short)segment_mode(database)}};
  if (!ok || shmctl(shmid, IPC_SET, &status) != 0 || !queue_init((Queue *)segment->shared->queue)) {
    detach(segment);
    return false;
  }
  segment->locator = (Locator){LAYOUT,
                               0,
                               shmid,
                               geteuid(),
                               (i64)database->st_dev,
                               (i64)database->st_ino,
                               segment->pid_namespace};
  sqlite3_randomness(sizeof segment->locator.id, &segment->locator.id);
  /* SQLite's generator is copied by fork(); the segment's number is not. */
  segment->locator.id ^= shmid;
  segment->shared->locator = segment->locator;
  return true;
}

/* Whether everyone who could have written the locator can also write the database. */
static bool is_trustworthy(const struct stat *locator, const struct stat *database) {
  bool same_group = locator->st_gid == database->st_gid && (database->st_mode & S_IWGRP);
  bool owner_may_write = locator->st_uid == database->st_uid || locator->st_uid == geteuid() ||
                         locator->st_uid == 0 || same_group;
  bool others_may_write =
      (locator->st_mode & S_IWOTH) || ((locator->st_mode & S_IWGRP) && !same_group);
  return (database->st_mode & S_IWOTH) || (owner_may_write && !others_may_write);
}

/* Only a file's owner can change it, and the others find it already changed. */
static void take_permissions(int file, const struct stat *locator, const struct stat *database) {
  bool grouped = locator->st_gid == database->st_gid;
  uid_t owner = geteuid() == 0 ? database->st_uid : locator->st_uid;
  if (!grouped || owner != locator->st_uid) grouped |= fchown(file, owner, database->st_gid) == 0;
  mode_t mode = database->st_mode & (grouped ? 0666 : 0606);
  if (mode != (locator->st_mode & 07777)) (void)fchmod(file, mode);
}

static int open_locator(const char *path, const struct stat *database) {
  struct stat locator;
  if (lstat(path, &locator) == 0) {
    /* A link could lead to the database, or to any other file. */
    if (!S_ISREG(locator.st_mode) || locator.st_nlink != 1) return -1;
    if (!is_trustworthy(&locator, database) && unlink(path) != 0) return -1;
  }
  int file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, 0600);
  if (file < 0) return -1;
  if (fstat(file, &locator) != 0 || !S_ISREG(locator.st_mode) ||
      !is_trustworthy(&locator, database)) {
    (void)close(file);
    return -1;
  }
  take_permissions(file, &locator, database);
  return file;
}

/* If the locator cannot be written, this connection merely has a queue to itself. */
static void publish_locator(Segment *segment, int file, const struct stat *database) {
  bool has_segment = segment->shared && locator_fits(&segment->locator, database);
  if (!has_segment && !create_segment(segment, database)) return;
  Locator old;
  off_t at = find_locator(segment, file, &old);
  if (pwrite(file, &segment->locator, sizeof(Locator), at) != sizeof(Locator)) return;
  if (!old.pid_namespace && ftruncate(file, at + (off_t)sizeof(Locator)) != 0) return;
}

static bool find_database(sqlite3 *handle, struct stat *database) {
  int moved = 0;
  return stat(sqlite3_db_filename(handle, "main"), database) == 0 &&
         sqlite3_file_control(handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved) == SQLITE_OK &&
         !moved;
}

/*
** Only the holder of a lock may make the queue, or a crowd would make hundreds. The holder may have
** been stopped, so there is a row of locks: each time its patience runs out, a caller tries the
** next.
*/
static void follow_or_publish(Segment *segment, int file, const struct stat *database,
                              i64 patience) {
  i64 started = monotonic_milliseconds();
  for (bool locked = false; !follow_locator(segment, file, database);) {
    if (locked) {
      publish_locator(segment, file, database);
      return;
    }
    i64 waited = monotonic_milliseconds() - started;
    locked = file_try_lock(file, (int)smaller(waited / patience, LOCATOR_LOCKS - 1));
    if (!locked && waited / patience >= LOCATOR_LOCKS) return;
    if (!locked) sqlite3_sleep(1 + (int)(waited / 4));
  }
}

static void check_locator(Segment *segment, sqlite3 *handle, int patience) {
  struct stat database;
  bool may_queue = segment->pid_namespace && find_database(handle, &database);
  int file = may_queue ? open_locator(segment->path, &database) : -1;
  if (file < 0) {
    detach(segment);
  } else {
    follow_or_publish(segment, file, &database, 1 + smaller(patience, LOCATOR_LOCK_MILLISECONDS));
    (void)close(file);
  }
  segment->check_at = monotonic_milliseconds() + LOCATOR_CHECK_MILLISECONDS;
}

Queue *segment_queue(Segment **segment, sqlite3 *handle, int patience) {
  if (!*segment) {
    const char *database = sqlite3_db_filename(handle, "main");
    int size = (int)(strlen(database) + sizeof "-enroll");
    *segment = sqlite3_malloc((int)sizeof(Segment) + size);
    if (!*segment) return NULL;
    memset(*segment, 0, sizeof(Segment));
    (*segment)->pid_namespace = pid_namespace();
    sqlite3_snprintf(size, (*segment)->path, "%s-enroll", database);
  }
  if (monotonic_milliseconds() >= (*segment)->check_at) check_locator(*segment, handle, patience);
  return (*segment)->shared ? (Queue *)(*segment)->shared->queue : NULL;
}

i64 segment_id(const Segment *segment) {
  return segment->locator.id;
}

void segment_close(Segment *segment) {
  if (!segment) return;
  struct shmid_ds status;
  struct stat file;
  if (segment->shared && shmctl(segment->locator.shmid, IPC_STAT, &status) == 0 &&
      status.shm_nattch == 1 && stat(segment->path, &file) == 0 &&
      file.st_size <= (off_t)sizeof(Locator)) {
    (void)unlink(segment->path);
  }
  detach(segment);
  sqlite3_free(segment);
}

#endif
