/*
** The queue lives in a System V shared memory segment, and the file DATABASE-enroll holds a card
** that says which. Mapping the file itself would let anyone who truncates it crash the host with
** SIGBUS.
**
** The card is only a hint. A segment is used if its own header names the same card and database; a
** card that leads nowhere is replaced. Two queues on one database are slower than one but as
** correct, since each round takes SQLite's write lock, and they merge as connections read the card
** again.
**
** The database file is never opened here: closing it would drop this process's SQLite locks.
*/
#include "rush/segment.h"

#ifdef HAS_RUSH_QUEUE

#include <fcntl.h>
#include <sys/file.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CARD_CHECK_MILLISECONDS = 1000 };

/* Processes built on different C libraries cannot share a mutex. Change it with the layout. */
#ifdef __GLIBC__
#define LAYOUT "enroll 2 glibc"
#else
#define LAYOUT "enroll 2 libc"
#endif

typedef struct Card {
  char layout[16];
  i64 id; /* random */
  int32_t shmid;
  uint32_t creator;  /* the user, so that a stranger cannot make a segment to fit a stale card */
  i64 device, inode; /* of the database */
} Card;

typedef struct Shared {
  Card card;
  i64 queue[];
} Shared;

struct Segment {
  Shared *shared; /* NULL while there is no queue */
  Card card;
  i64 check_at;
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

static bool card_fits(const Card *card, const struct stat *database) {
  struct shmid_ds status;
  return memcmp(card->layout, LAYOUT, sizeof LAYOUT) == 0 &&
         card->device == (i64)database->st_dev && card->inode == (i64)database->st_ino &&
         shmctl(card->shmid, IPC_STAT, &status) == 0 && status.shm_perm.cuid == card->creator &&
         status.shm_segsz == shared_size() &&
         (status.shm_perm.mode & 0777) == segment_mode(database);
}

static bool follow_card(Segment *segment, int file, const struct stat *database) {
  Card card;
  if (pread(file, &card, sizeof card, 0) != sizeof card || !card_fits(&card, database))
    return false;
  if (segment->shared && memcmp(&card, &segment->card, sizeof card) == 0) return true;
  Shared *shared = map_segment(card.shmid);
  if (!shared) return false;
  if (memcmp(&card, &shared->card, sizeof card) != 0) {
    (void)shmdt(shared);
    return false;
  }
  detach(segment);
  segment->shared = shared;
  segment->card = card;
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
  segment->card = (Card){LAYOUT, 0, shmid, geteuid(), (i64)database->st_dev, (i64)database->st_ino};
  sqlite3_randomness(sizeof segment->card.id, &segment->card.id);
  /* SQLite's generator is copied by fork(); the segment's number is not. */
  segment->card.id ^= shmid;
  segment->shared->card = segment->card;
  return true;
}

/* Whether everyone who could have written the card can also write the database. */
static bool is_trustworthy(const struct stat *card, const struct stat *database) {
  bool same_group = card->st_gid == database->st_gid && (database->st_mode & S_IWGRP);
  bool owner_may_write = card->st_uid == database->st_uid || card->st_uid == geteuid() ||
                         card->st_uid == 0 || same_group;
  bool others_may_write = (card->st_mode & S_IWOTH) || ((card->st_mode & S_IWGRP) && !same_group);
  return (database->st_mode & S_IWOTH) || (owner_may_write && !others_may_write);
}

/* Only a file's owner can change it, and the others find it already changed. */
static void take_permissions(int file, const struct stat *card, const struct stat *database) {
  bool grouped = card->st_gid == database->st_gid;
  grouped |= fchown(file, geteuid() == 0 ? database->st_uid : (uid_t)-1, database->st_gid) == 0;
  (void)fchmod(file, database->st_mode & (grouped ? 0666 : 0606));
}

static int open_card(const char *path, const struct stat *database) {
  struct stat card;
  if (lstat(path, &card) == 0) {
    /* A link could lead to the database, or to any other file. */
    if (!S_ISREG(card.st_mode) || card.st_nlink != 1) return -1;
    if (!is_trustworthy(&card, database) && unlink(path) != 0) return -1;
  }
  int file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, 0600);
  if (file < 0) return -1;
  if (fstat(file, &card) != 0 || !S_ISREG(card.st_mode) || !is_trustworthy(&card, database)) {
    (void)close(file);
    return -1;
  }
  take_permissions(file, &card, database);
  return file;
}

/* If the card cannot be written, this connection merely has a queue to itself. */
static void publish_card(Segment *segment, int file, const struct stat *database) {
  bool has_segment = segment->shared && card_fits(&segment->card, database);
  if (!has_segment && !create_segment(segment, database)) return;
  if (pwrite(file, &segment->card, sizeof(Card), 0) != sizeof(Card)) return;
  if (ftruncate(file, sizeof(Card)) != 0) return;
}

static bool find_database(sqlite3 *handle, struct stat *database) {
  int moved = 0;
  return stat(sqlite3_db_filename(handle, "main"), database) == 0 &&
         sqlite3_file_control(handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved) == SQLITE_OK &&
         !moved;
}

static void check_card(Segment *segment, sqlite3 *handle, int patience) {
  struct stat database;
  int file = find_database(handle, &database) ? open_card(segment->path, &database) : -1;
  segment->check_at = queue_milliseconds() + CARD_CHECK_MILLISECONDS;
  if (file < 0) {
    detach(segment);
    return;
  }
  i64 until = queue_milliseconds() + smaller(patience, CARD_CHECK_MILLISECONDS / 2);
  /* Whoever has the lock is writing the card, or has been stopped. */
  for (bool locked = false; !follow_card(segment, file, &database);) {
    if (locked) {
      publish_card(segment, file, &database);
      break;
    }
    locked = flock(file, LOCK_EX | LOCK_NB) == 0;
    if (!locked && queue_milliseconds() > until) break;
    if (!locked) sqlite3_sleep(1);
  }
  (void)close(file);
}

Queue *segment_queue(Segment **segment, sqlite3 *handle, int patience) {
  if (!*segment) {
    const char *database = sqlite3_db_filename(handle, "main");
    int size = (int)(strlen(database) + sizeof "-enroll");
    *segment = sqlite3_malloc((int)sizeof(Segment) + size);
    if (!*segment) return NULL;
    memset(*segment, 0, sizeof(Segment));
    sqlite3_snprintf(size, (*segment)->path, "%s-enroll", database);
  }
  if (queue_milliseconds() >= (*segment)->check_at) check_card(*segment, handle, patience);
  return (*segment)->shared ? (Queue *)(*segment)->shared->queue : NULL;
}

i64 segment_id(const Segment *segment) {
  return segment->card.id;
}

void segment_close(Segment *segment) {
  if (!segment) return;
  struct shmid_ds status;
  if (segment->shared && shmctl(segment->card.shmid, IPC_STAT, &status) == 0 &&
      status.shm_nattch == 1) {
    (void)unlink(segment->path);
  }
  detach(segment);
  sqlite3_free(segment);
}

#endif
