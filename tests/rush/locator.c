/* The file that names the queue: its permissions, and that nothing done to it can do harm. */
#define _GNU_SOURCE /* for unshare() */

#include "rush/locator.h"
#include "rush/stage.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* From SQLite's file format: a byte that readers lock, and the one that keeps a WAL index alive. */
enum { SHARED_LOCK_BYTE = 0x40000002, INDEX_IN_USE_BYTE = 128 };
enum { LOCATOR_CHECK_MILLISECONDS = 1000, LOCATOR_ID_OFFSET = 16, NOBODY = 65534 };

static const char *const damages[DAMAGE_COUNT] = {"deleted", "emptied", "cut short", "garbage",
                                                  "altered"};

void damage_locator(Damage damage) {
  char garbage[5000];
  memset(garbage, 0xa5, sizeof garbage);
  int file = open(stage->locator, O_RDWR | O_CREAT, 0600);
  EXPECT(file >= 0);
  if (damage == DELETED) EXPECT(unlink(stage->locator) == 0);
  if (damage == EMPTIED) EXPECT(ftruncate(file, 0) == 0);
  if (damage == CUT_SHORT) EXPECT(ftruncate(file, LOCATOR_ID_OFFSET + 4) == 0);
  if (damage == GARBAGE) EXPECT(write(file, garbage, sizeof garbage) == sizeof garbage);
  if (damage == ALTERED) EXPECT(pwrite(file, garbage, 8, LOCATOR_ID_OFFSET) == 8);
  EXPECT(close(file) == 0);
  stage->skipped += LOCATOR_CHECK_MILLISECONDS;
}

static void expect_one_queue(Client *leader, Client *follower) {
  int locked = follower->passed[LOCKED];
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT(follower->passed[LOCKED] == locked);
}

static struct stat status_of(const char *path) {
  struct stat status;
  EXPECT(lstat(path, &status) == 0);
  return status;
}

static struct ipc_perm segment_permissions(const Client *client) {
  struct shmid_ds status;
  EXPECT(client->segment >= 0 && shmctl(client->segment, IPC_STAT, &status) == 0);
  return status.shm_perm;
}

static const struct {
  mode_t database, segment;
} modes[] = {{0600, 0600}, {0644, 0600}, {0660, 0660}, {0664, 0660}, {0666, 0666}};

static void takes_the_mode(int which) {
  umask(which % 2 ? 077 : 0);
  EXPECT(chmod(stage->database, modes[which].database) == 0);
  Client *leader = client_start("SV01");
  expect_one_queue(leader, client_start("SV02"));
  EXPECT((status_of(stage->locator).st_mode & 07777) == modes[which].database);
  EXPECT((segment_permissions(leader).mode & 0777) == modes[which].segment);
}

static void follows_a_chmod(int unused) {
  (void)unused;
  EXPECT(chmod(stage->database, 0666) == 0);
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  RUN(follower, "SELECT enroll('B', 'SV00')");
  EXPECT(chmod(stage->database, 0600) == 0);
  stage->skipped += LOCATOR_CHECK_MILLISECONDS;
  expect_one_queue(leader, follower);
  EXPECT((status_of(stage->locator).st_mode & 07777) == 0600);
  EXPECT((segment_permissions(follower).mode & 0777) == 0600);
}

static void takes_the_owner(int unused) {
  (void)unused;
  if (geteuid() != 0) story_skip();
  EXPECT(chown(stage->database, NOBODY, NOBODY) == 0);
  Client *leader = client_start("SV01");
  expect_one_queue(leader, client_start("SV02"));
  EXPECT(status_of(stage->locator).st_uid == NOBODY && status_of(stage->locator).st_gid == NOBODY);
  EXPECT(segment_permissions(leader).uid == NOBODY && segment_permissions(leader).gid == NOBODY);
}

/* The locator names a live queue whose leader stands still, so a call that followed it would hang. */
static void open_to_strangers(int by_owner) {
  if (by_owner && geteuid() != 0) story_skip();
  EXPECT(chmod(stage->database, 0600) == 0);
  Client *leader = client_start("SV01"), *wary = client_start("SV02");
  take_lead(leader, NULL);
  struct stat status;
  int locator = open(stage->locator, O_RDONLY);
  EXPECT(locator >= 0 && (by_owner ? fchown(locator, NOBODY, NOBODY) : fchmod(locator, 0666)) == 0);
  send_sql(wary, "SELECT enroll('A', 'SV02')");
  AWAIT(!wary->working || wary->passed[JOINED]);
  EXPECT(wary->segment != leader->segment);
  EXPECT_ANSWER(wary, "enrolled");
  EXPECT(fstat(locator, &status) == 0 && close(locator) == 0 &&
         (!by_owner || status.st_uid == NOBODY));
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SEATED(leader, "SV02 SV01");
}

static void no_shared_memory(int unused) {
  (void)unused;
  Client *first = client_start("SV01"), *second = client_start("SV02");
  stage->no_segments = true;
  EXPECT_SQL(first, "SELECT enroll('LAST', 'SV00')", "enrolled");
  EXPECT_SQL(second, "SELECT enroll('LAST', 'SV02', 'r2')", "full");
  EXPECT(first->passed[JOINED] == 0 && second->passed[JOINED] == 0);
  stage->no_segments = false;
  stage->skipped += LOCATOR_CHECK_MILLISECONDS;
  expect_one_queue(first, second);
  EXPECT_SEATED(first, "SV00 SV01 SV02");
}

static void leaves_nothing_behind(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  expect_one_queue(leader, follower);
  client_close(leader);
  EXPECT(access(stage->locator, F_OK) == 0);
  client_close(follower);
  EXPECT(access(stage->locator, F_OK) != 0);
}

static void stale(int unused) {
  (void)unused;
  struct shmid_ds status;
  Client *old = client_start("SV00");
  take_lead(old, NULL);
  client_kill(old);
  EXPECT(access(stage->locator, F_OK) == 0 && shmctl(old->segment, IPC_STAT, &status) != 0);
  Client *leader = client_start("SV01");
  expect_one_queue(leader, client_start("SV02"));
  EXPECT_SEATED(leader, "SV01 SV02");
}

/* A newcomer starts a second queue while a round is under way in the first, and the two merge. */
static void damaged_during_a_round(int damage) {
  Client *leader = client_start("leader"), *follower = client_start("SV04");
  Client *newcomer = client_start("SV03");
  take_lead(leader, "SELECT enroll('B', 'SV00')");
  queue_up(follower, "SELECT enroll('LAST', 'SV01')");
  advance_to(leader, COMMITTING, 1);
  damage_locator(damage);
  queue_up(newcomer, "SELECT enroll('LAST', 'SV02')");
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_ANSWER(newcomer, "full");
  expect_one_queue(newcomer, follower);
  EXPECT_SEATED(leader, "SV00 SV01 SV03 SV04");
}

/* Both queues are in their first round, so each must have a receipt of its own. */
static void two_queues_and_a_death(int unused) {
  (void)unused;
  Client *dead = client_start("SV01"), *survivor = client_start("SV04");
  take_lead(dead, NULL);
  queue_and_stop(survivor, NULL);
  advance_to(dead, COMMITTING, 1);
  client_kill(dead);
  damage_locator(DELETED);
  Client *leader = client_start("SV02");
  expect_one_queue(leader, client_start("SV03"));
  resume(survivor);
  EXPECT_ANSWER(survivor, "enrolled");
  EXPECT_SEATED(survivor, "SV02 SV03 SV04");
}

/* As after cp -r: the locator names a live queue, whose leader would write to the other database. */
static void copied_with_the_database(int unused) {
  (void)unused;
  char locator[64];
  Client *original = client_start("SV01");
  send_sql(original, "VACUUM INTO '%q.copy'", stage->database);
  EXPECT_ANSWER(original, "-");
  take_lead(original, NULL);
  int from = open(stage->locator, O_RDONLY);
  ssize_t size = read(from, locator, sizeof locator);
  char path[sizeof stage->database];
  name_database(sqlite3_snprintf(sizeof path, path, "%s.copy", stage->database));
  int to = open(stage->locator, O_WRONLY | O_CREAT, 0600);
  EXPECT(size > 0 && write(to, locator, (size_t)size) == size && close(from) == 0 &&
         close(to) == 0);

  Client *copy = client_start("SV02");
  EXPECT_SQL(copy, "PRAGMA journal_mode = WAL; SELECT enroll('A', 'SV02')", "enrolled");
  EXPECT(copy->passed[JOINED] == 1 && copy->segment != original->segment);
  resume(original);
  EXPECT_ANSWER(original, "enrolled");
  EXPECT_SEATED(original, "SV01");
}

static bool holds_lock(const Client *client, const char *path, off_t byte) {
  struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  int file = open(path, O_RDWR);
  EXPECT(file >= 0 && fcntl(file, F_GETLK, &lock) == 0 && close(file) == 0);
  return lock.l_type != F_UNLCK && lock.l_pid == client->process;
}

static void expect_locks_kept(const Client *client) {
  char index[sizeof stage->database];
  sqlite3_snprintf(sizeof index, index, "%s-shm", stage->database);
  EXPECT(holds_lock(client, stage->database, SHARED_LOCK_BYTE));
  EXPECT(holds_lock(client, index, INDEX_IN_USE_BYTE));
}

static void come_and_go(Client *client) {
  sqlite3 *first = client->handle;
  client->handle = open_database(stage->database, SQLITE_OPEN_READWRITE, "linked");
  execute(client, "PRAGMA busy_timeout = 1000000000; SELECT enroll('A', 'SV02')");
  EXPECT(sqlite3_close(client->handle) == SQLITE_OK);
  client->handle = first;
}

static void keeps_sqlite_locks(int unused) {
  (void)unused;
  Client *client = client_start("SV01");
  EXPECT_SQL(client, "SELECT enroll('A', 'SV01')", "enrolled");
  damage_locator(GARBAGE);
  send_job(client, come_and_go);
  EXPECT_ANSWER(client, "enrolled");
  EXPECT(client->passed[JOINED] == 2);
  expect_locks_kept(client);
}

static int make_folder(const char *unused, const char *path) {
  (void)unused;
  return mkdir(path, 0700);
}

static int make_pipe(const char *unused, const char *path) {
  (void)unused;
  return mkfifo(path, 0600);
}

static const struct {
  const char *name;
  int (*make)(const char *target, const char *path);
  const char *target; /* a suffix of the database's name */
} impostors[] = {
    {"a symbolic link to the database", symlink, ""},
    {"a symbolic link to nothing", symlink, "-nothing"},
    {"a hard link to the database", link, ""},
    {"a hard link to the WAL index", link, "-shm"},
    {"a folder", make_folder, ""},
    {"a pipe", make_pipe, ""},
};

static void is_not_a_locator(int which) {
  char target[sizeof stage->database];
  sqlite3_snprintf(sizeof target, target, "%s%s", stage->database, impostors[which].target);
  Client *client = client_start("SV01");
  EXPECT_SQL(client, "SELECT enroll('A', 'SV01')", "enrolled");
  damage_locator(DELETED);
  EXPECT(impostors[which].make(target, stage->locator) == 0);
  bool target_existed = access(target, F_OK) == 0;
  ino_t impostor = status_of(stage->locator).st_ino;

  EXPECT_SQL(client, "SELECT enroll('A', 'SV02')", "enrolled");
  EXPECT(client->passed[JOINED] == 1);
  expect_locks_kept(client);
  client_close(client);
  EXPECT(status_of(stage->locator).st_ino == impostor && remove(stage->locator) == 0);
  EXPECT((access(target, F_OK) == 0) == target_existed || strstr(target, "-shm"));
  Client *heir = client_start("heir");
  EXPECT_SEATED(heir, "SV01 SV02");
}

static void call_from_a_container(Client *client) {
  int status = 0;
  EXPECT(sqlite3_close(client->handle) == SQLITE_OK);
  pid_t inside = fork();
  if (inside == 0) {
    sqlite3 *handles[2];
    for (int i = 0; i < LENGTH(handles); i++) {
      client->handle = handles[i] = open_database(stage->database, SQLITE_OPEN_READWRITE, "linked");
      execute(client, "PRAGMA busy_timeout = 1000000000; SELECT enroll('B', hex(randomblob(8)))");
    }
    _exit(EXIT_SUCCESS);
  }
  EXPECT(inside > 0 && waitpid(inside, &status, 0) == inside && status == 0);
  client->handle = open_database(stage->database, SQLITE_OPEN_READWRITE, "linked");
}

static void prepare_container(Client *client) {
  client->answer[0] = unshare(CLONE_NEWPID) == 0 ? 'y' : 'n';
}

/* The leader stands still, so a call that joined its queue would never be answered. */
static void other_pid_namespace(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *contained = client_start("contained");
  send_job(contained, prepare_container);
  if (*answer_of(contained) != 'y') story_skip();
  take_lead(leader, NULL);
  send_job(contained, call_from_a_container);
  EXPECT_ANSWER(contained, "enrolled");
  EXPECT(contained->passed[JOINED] == 2 && contained->segment != leader->segment);
  Client *follower = client_start("SV02");
  queue_up(follower, NULL);
  EXPECT(follower->segment == leader->segment);
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_ANSWER(follower, "enrolled");
}

static void unknown_pid_namespace(int unused) {
  (void)unused;
  Client *client = client_start("SV01");
  client->lacks_proc = true;
  EXPECT_SQL(client, "SELECT enroll('A', 'SV01')", "enrolled");
  EXPECT(client->passed[JOINED] == 0);
}

void locator_stories(void) {
  story(other_pid_namespace, 0, "each PID namespace has a queue of its own");
  story(unknown_pid_namespace, 0, "a process that cannot tell its PID namespace joins no queue");
  for (int i = 0; i < LENGTH(modes); i++)
    story(takes_the_mode, i, "the locator and queue follow a database of mode %o",
          modes[i].database);
  story(follows_a_chmod, 0, "the locator and queue follow a chmod of the database");
  story(takes_the_owner, 0, "the locator and queue take the database's owner");
  story(open_to_strangers, true, "a locator that a stranger owns is neither followed nor adopted");
  story(open_to_strangers, false, "a locator that strangers could write is not followed");
  story(no_shared_memory, 0, "calls take the plain path while there is no shared memory");
  story(leaves_nothing_behind, 0, "the last connection removes the locator");
  story(stale, 0, "the queue goes with its last user, and the stale locator is replaced");
  for (int i = 0; i < DAMAGE_COUNT; i++)
    story(damaged_during_a_round, i, "the locator is %s during a round", damages[i]);
  story(two_queues_and_a_death, 0, "one queue's commit is not taken for another's");
  story(copied_with_the_database, 0, "a locator copied with the database is not followed");
  story(keeps_sqlite_locks, 0, "SQLite's locks outlive making, replacing and leaving a queue");
  for (int i = 0; i < LENGTH(impostors); i++)
    story(is_not_a_locator, i, "%s is left alone, and calls take the plain path",
          impostors[i].name);
}
