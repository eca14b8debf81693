/*
** usage: fault-crash LIBRARY COUNT [GLOB]
**
** Races client processes and, in each mode, kills one COUNT times, cuts the power COUNT times, and
** injects ten times as many faults. Every answer that a client heard must stand, a call in flight
** must be wholly applied or not at all, and both audits must say ok. The calls are seeded; how the
** processes interleave is up to the system. GLOB picks from the likes of "kills with WAL".
*/
#define _DEFAULT_SOURCE /* for usleep() */

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fault/child.h"
#include "fault/client.h"
#include "fault/inject.h"
#include "fault/power.h"

/* A term is one database. A hung process is ended by its alarm, and fails the test. */
enum { CLIENTS = 6, BLOWS_A_TERM = 10, FAULTS_A_BLOW = 10, HUNG_SECONDS = 120 };

typedef enum Blow { KILL, POWER_CUT, FAULTS } Blow;

typedef struct Mode {
  const char *name, *pragmas;
  bool rush;
} Mode;

typedef struct Shared {
  _Atomic int fuse; /* whoever counts it down to 0, at a write or sync, dies there */
  _Atomic bool dark;
  _Atomic int calls;
  Diary diaries[CLIENTS];
} Shared;

static struct {
  const char *library;
  char path[900];
  const Mode *mode;
  Blow blow;
  uint64_t seed;
  Shared *shared;
  pid_t clients[CLIENTS];
  bool is_client;
  long blows, shared_rounds;
} race;

static int on_disk(Operation operation, const char *path) {
  Shared *shared = race.shared;
  if (!race.is_client) return SQLITE_OK;
  if (shared->dark) raise(SIGKILL);
  if (operation >= DISK_WRITE && --shared->fuse == 0) {
    shared->dark = race.blow == POWER_CUT;
    raise(SIGKILL);
  }
  if (race.blow == POWER_CUT) power_note(operation, path);
  /* A real sync takes time, in which others join the queue. */
  if (operation == DISK_SYNC && race.mode->rush) usleep(200);
  return inject_disk_fault(operation, path);
}

/* Takes the place of the C library's. Only the extension calls it, on the database's folder. */
int fsync(int fd) {
  char journal[sizeof race.path + sizeof "-journal"];
  struct stat status;
  if (fstat(fd, &status) != 0 || !S_ISDIR(status.st_mode)) bail_out("synced a file directly");
  snprintf(journal, sizeof journal, "%s-journal", race.path);
  /* The lock is free by now, and this lets another client begin the next journal. */
  usleep(2000);
  errno = EIO;
  return on_disk(DISK_SYNC_DELETE, journal) ? -1 : 0;
}

static sqlite3 *connect(void) {
  sqlite3 *handle = open_database(race.path, CREATE_OR_OPEN, race.library);
  must(handle, "PRAGMA busy_timeout = 100000000; PRAGMA wal_autocheckpoint = 60");
  return handle;
}

static void start_client(int number) {
  uint64_t seed = (uint64_t)draw_below(&race.seed, 1 << 30);
  race.clients[number] = fork_child();
  if (race.clients[number] > 0) return;
  race.is_client = true;
  alarm(HUNG_SECONDS);
  sqlite3_randomness(0, NULL);
  sqlite3 *handle = connect();
  must(handle, race.mode->pragmas);
  for (;; race.shared->calls++) {
    client_step(handle, &race.shared->diaries[number], &seed, race.blow == FAULTS);
    fflush(stdout);
    /* Without a breath, one client could keep the rollback journal's lock to itself. */
    if (!race.mode->rush) usleep((unsigned)draw_below(&seed, 1000));
  }
}

/* Returns which client ended, or -1 if it was not by SIGKILL. */
static int await_death(pid_t client) {
  int status = 0, number = 0;
  pid_t ended = waitpid(client, &status, 0);
  if (ended < 0) bail_out("cannot wait");
  while (race.clients[number] != ended) number++;
  race.clients[number] = 0;
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL ? number : -1;
}

static bool stop_clients(void) {
  bool well = true;
  for (int i = 0; i < CLIENTS; i++) {
    if (race.clients[i]) kill(race.clients[i], SIGKILL);
  }
  for (int i = 0; i < CLIENTS; i++) well &= !race.clients[i] || await_death(race.clients[i]) >= 0;
  return well;
}

/* False if a client ends first. */
static bool await_calls(int count) {
  for (int goal = race.shared->calls + count; race.shared->calls < goal; usleep(200)) {
    siginfo_t ended = {0};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid) return false;
  }
  return true;
}

static int count_faults(void) {
  int faults = 0;
  for (int i = 0; i < CLIENTS; i++) faults += race.shared->diaries[i].faults;
  return faults;
}

/* Half of the kills come from outside, and half at a write, where they hurt most. */
static bool strike(void) {
  if (!await_calls(CLIENTS + draw_below(&race.seed, 20))) return false;
  if (race.blow == FAULTS) {
    for (int goal = count_faults() + FAULTS_A_BLOW; count_faults() < goal;) {
      if (!await_calls(1)) return false;
    }
    return true;
  }
  if (race.blow == KILL && draw_below(&race.seed, 2)) {
    kill(race.clients[draw_below(&race.seed, CLIENTS)], SIGKILL);
  } else {
    race.shared->fuse = 1 + draw_below(&race.seed, 40);
  }
  int victim = await_death(-1);
  race.blows++;
  if (victim >= 0 && race.blow == KILL) start_client(victim);
  return victim >= 0;
}

static bool audit(void) {
  sqlite3 *handle = open_database(race.path, SQLITE_OPEN_READWRITE, race.library);
  bool sound = is_sound(handle);
  for (int i = 0; i < CLIENTS; i++) sound = sound && client_audit(handle, &race.shared->diaries[i]);
  race.shared_rounds +=
      strtol(ask(handle, "SELECT count(*) FROM enroll_receipt WHERE round > 0").text, NULL, 10);
  must_close(handle);
  return sound;
}

/* From starting the clients to the audit. A power cut ends it; the other blows leave survivors. */
static bool run_day(void) {
  power_sync_all(race.path);
  race.shared->dark = false;
  race.shared->fuse = -1;
  for (int i = 0; i < CLIENTS; i++) start_client(i);
  bool well = true;
  for (int i = 0; well && i < (race.blow == POWER_CUT ? 1 : BLOWS_A_TERM); i++) well = strike();
  if (race.blow != POWER_CUT) well = well && await_calls(2 * CLIENTS);
  well &= stop_clients();
  if (race.blow == POWER_CUT) power_lose_unsynced(race.path, &race.seed);
  return well && audit();
}

static bool run_term(void) {
  char *folder = scratch_create();
  snprintf(race.path, sizeof race.path, "%s/race.db", folder);
  sqlite3 *handle = open_database(race.path, CREATE_OR_OPEN, race.library);
  must(handle, "PRAGMA page_size = 1024");
  must(handle, race.mode->pragmas);
  must(handle, "SELECT enroll_init(); INSERT INTO seats(lop, capacity)"
               " VALUES ('C0', 1), ('C1', 2), ('C2', 3), ('C3', 4), ('C4', 6)");
  if (race.mode->rush) must(handle, "SELECT enroll_config('rush', 1)");
  must_close(handle);
  for (int i = 0; i < CLIENTS; i++) {
    Diary *diary = &race.shared->diaries[i];
    diary->student = i;
    diary->count = 0;
    diary->faults = 0;
  }
  bool well = true;
  for (int i = 0; well && i < (race.blow == POWER_CUT ? BLOWS_A_TERM : 1); i++) well = run_day();
  race.blows += count_faults();
  scratch_remove(folder);
  return well;
}

static bool survives(const Mode *mode, Blow blow, long count) {
  race.mode = mode, race.blow = blow;
  race.blows = race.shared_rounds = 0;
  race.shared->calls = 0;
  /* On a busy machine the clients may seldom meet, and the race then goes on until they have. */
  while (race.blows < count || (mode->rush && !race.shared_rounds && race.blows < 100 * count)) {
    if (!run_term()) return false;
  }
  return true;
}

/* What a control prints on its way to failing would read as a failure of the suite. */
static void run_control(const Mode *mode, Blow blow) {
  int output = dup(STDOUT_FILENO);
  FILE *discard = allocated(tmpfile());
  if (output < 0 || dup2(fileno(discard), STDOUT_FILENO) < 0) bail_out("cannot redirect");
  bool survived = survives(mode, blow, 1000);
  if (fflush(stdout) || dup2(output, STDOUT_FILENO) < 0 || close(output) || fclose(discard)) {
    bail_out("cannot redirect");
  }
  tap_report(!survived, "control: the race notices %s", mode->name);
}

int main(int argc, char **argv) {
  static const Mode modes[] = {
      {"a rollback journal", "PRAGMA synchronous = FULL", false},
      {"WAL", "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL", false},
      {"rush mode", "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL", true},
      {"WAL under NORMAL", "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL", false},
      {"rush mode under NORMAL", "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL", true},
  };
  static const Mode no_journal = {"kills that tear a commit with no journal on disk",
                                  "PRAGMA journal_mode = MEMORY", false};
  static const Mode no_sync = {"power cuts that lose answers under synchronous=OFF",
                               "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF", true};
  static const char *const blows[] = {"kills", "power cuts", "faults"};
  if (argc < 3) bail_out("usage: fault-crash LIBRARY COUNT [GLOB]");
  long count = strtol(argv[2], NULL, 10);
  race.library = argv[1];
  race.shared = shared_with_children(sizeof(Shared));
  inject_install();
  disk_install(on_disk);

  for (const Mode *mode = modes; mode < modes + COUNT_OF(modes); mode++) {
    for (Blow blow = KILL; blow <= FAULTS; blow++) {
      char name[64];
      snprintf(name, sizeof name, "%s with %s", blows[blow], mode->name);
      if (argc > 3 && sqlite3_strglob(argv[3], name) != 0) continue;
      bool survived = survives(mode, blow, blow == FAULTS ? count * FAULTS_A_BLOW : count);
      bool rushed = race.shared_rounds > 0;
      if (survived && rushed != mode->rush) printf("# %s round was shared\n", rushed ? "a" : "no");
      tap_report(survived && rushed == mode->rush, "%ld %s among %d racing calls with %s",
                 race.blows, blows[blow], race.shared->calls, mode->name);
    }
  }
  run_control(&no_journal, KILL);
  run_control(&no_sync, POWER_CUT);
  return tap_status();
}
