/*
** Clients call as fast as they can while things go wrong. Each call is for a new student, and its
** answer is kept outside the database, to be compared with it afterwards.
*/
#include "rush/locator.h"
#include "rush/stage.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rush/queue.h"

enum { WORKERS = 12, UPSETS_MAX = 1000, CALLS_MAX = 1 << 24, VETO_EVERY = 37, SCARCE_SEATS = 25 };

/* A variant is some of these, plus the number of upsets times UPSETS. */
enum { KILLS = 1, VANDAL = 2, HASTE = 4, VETOES = 8, THREADS = 16, STOPS = 32, UPSETS = 64 };

typedef enum Fate { UNANSWERED, SEATED_ONCE, NOT_SEATED } Fate;

typedef struct Load {
  int troubles;
  atomic_bool over;
  atomic_int calls, answers, refusals, timeouts;
  unsigned char fates[CALLS_MAX];
} Load;

static Load *load;

static bool is_scarce(int student) {
  return student % 4 == 0;
}

static Fate fate_of(int student, const char *answer) {
  bool vetoed = (load->troubles & VETOES) && student % VETO_EVERY == 0;
  if (strcmp(answer, "enrolled") == 0 && !vetoed) return SEATED_ONCE;
  if (strcmp(answer, "full") == 0 && is_scarce(student)) {
    load->refusals++;
  } else if ((load->troubles & HASTE) && sqlite3_strglob("!SQLITE_BUSY *", answer) == 0) {
    load->timeouts++;
  } else {
    expect_text(__FILE__, __LINE__, answer, vetoed ? "!*vetoed*" : "enrolled");
  }
  return NOT_SEATED;
}

static void call_until_over(Client *client) {
  bool hasty = (load->troubles & HASTE) && (client - stage->clients) % 2;
  if (hasty) execute(client, "PRAGMA busy_timeout = 2");
  while (!load->over) {
    char sql[80];
    int student = load->calls++;
    EXPECT(student < CALLS_MAX);
    sqlite3_snprintf(sizeof sql, sql, "SELECT enroll(%Q, %d, nullif(%d, 0))",
                     is_scarce(student) ? "FEW" : "MANY", student, student % 3 ? 0 : student);
    load->fates[student] = fate_of(student, execute(client, sql));
    load->answers++;
  }
}

static Client *start_worker(void) {
  Client *worker = client_start("worker");
  send_job(worker, call_until_over);
  return worker;
}

static void compare_fates(Client *client) {
  static const char sql[] = "SELECT (SELECT count(*) FROM dangky WHERE sinh_vien = ?1),"
                            " (SELECT count(*) FROM enroll_log WHERE sinh_vien = ?1)";
  sqlite3_stmt *counts = NULL;
  execute(client, "CREATE INDEX by_student ON enroll_log(sinh_vien)");
  EXPECT(sqlite3_prepare_v2(client->handle, sql, -1, &counts, NULL) == SQLITE_OK);
  for (int student = 0; student < load->calls; student++) {
    EXPECT(sqlite3_bind_int(counts, 1, student) == SQLITE_OK && sqlite3_step(counts) == SQLITE_ROW);
    int seats = sqlite3_column_int(counts, 0), events = sqlite3_column_int(counts, 1);
    Fate fate = load->fates[student];
    EXPECT(seats == events && sqlite3_reset(counts) == SQLITE_OK);
    EXPECT(fate == UNANSWERED || seats == (fate == SEATED_ONCE));
  }
  EXPECT(sqlite3_finalize(counts) == SQLITE_OK);
}

/* Half the time the victim is the last to have had the write lock, who is probably leading. */
static int pick_victim(Client *workers[WORKERS], unsigned *seed) {
  int victim = rand_r(seed) % WORKERS;
  for (int i = 0, aim = rand_r(seed) % 2; aim && i < WORKERS; i++) {
    if (workers[i] == stage->last_writer) victim = i;
  }
  return victim;
}

/* The clock is moved on, so that the others take it for stalled at their next look. */
static void stop_a_worker(Client *workers[WORKERS], unsigned *seed) {
  pid_t victim = workers[pick_victim(workers, seed)]->process;
  EXPECT(kill(victim, SIGSTOP) == 0);
  stage->skipped += 200;
  usleep(30000);
  EXPECT(kill(victim, SIGCONT) == 0);
}

static void replace_a_worker(Client *workers[WORKERS], unsigned *seed) {
  int victim = pick_victim(workers, seed);
  client_kill(workers[victim]);
  workers[victim] = start_worker();
}

static void upset(Client *admin, Client *workers[WORKERS], unsigned *seed) {
  usleep((unsigned)rand_r(seed) % 3000);
  if (load->troubles & KILLS) replace_a_worker(workers, seed);
  if (load->troubles & STOPS) stop_a_worker(workers, seed);
  if (load->troubles & VANDAL) damage_locator((Damage)(rand_r(seed) % DAMAGE_COUNT));
  if ((load->troubles & HASTE) && rand_r(seed) % 4 == 0) {
    RUN(admin, "BEGIN IMMEDIATE");
    usleep(10000);
    RUN(admin, "COMMIT");
  }
}

static void under_load(int variant) {
  unsigned seed = (unsigned)variant;
  Client *workers[WORKERS];
  load = shared_memory(sizeof *load);
  load->troubles = variant % UPSETS;
  stage->threads = variant & THREADS;
  stage->passes_stalled = true;
  Client *admin = client_start("admin");
  send_sql(admin, "INSERT INTO lop VALUES('MANY', %d), ('FEW', %d)", CALLS_MAX, SCARCE_SEATS);
  EXPECT_ANSWER(admin, "-");
  send_sql(admin,
           "CREATE TRIGGER veto AFTER INSERT ON dangky WHEN new.sinh_vien %% %d = 0"
           " BEGIN SELECT RAISE(ROLLBACK, 'vetoed'); END; %s",
           VETO_EVERY, variant & VETOES ? "" : "DROP TRIGGER veto");
  EXPECT_ANSWER(admin, "-");

  for (int i = 0; i < WORKERS; i++) workers[i] = start_worker();
  for (int i = 0; i < variant / UPSETS || ((variant & HASTE) && !load->timeouts); i++) {
    EXPECT(i < UPSETS_MAX);
    int answers = load->answers;
    upset(admin, workers, &seed);
    AWAIT(load->answers > answers + 2 * WORKERS);
  }
  AWAIT(load->refusals > 0);
  load->over = true;
  for (int i = 0; i < WORKERS; i++) answer_of(workers[i]);

  send_job(admin, compare_fates);
  EXPECT_ANSWER(admin, "-");
  EXPECT_SQL(admin, "SELECT count(*) FROM dangky WHERE lop = 'FEW'", "25");
  EXPECT_SQL(admin, "SELECT count(*) > 0 FROM enroll_receipt", "1");
  EXPECT_SQL(admin, "SELECT enroll_check()", "ok");
  EXPECT_SQL(admin, "PRAGMA integrity_check", "ok");
}

static void load_story(int troubles, int upsets, const char *name) {
  story(under_load, troubles + upsets * UPSETS, "every answer is true under load: %s, %d times",
        name, upsets);
}

enum { HOLDERS = 512 };

/* Stands in for HOLDERS callers who have withdrawn and not yet left. */
static void occupy_slots(Client *client) {
  execute(client, "SELECT enroll('NONE', 'SV00', 'ballast')");
  for (int i = 0; i < HOLDERS; i++) {
    Visit visit = {0};
    EXPECT(queue_join(&visit, client->queue, QUEUE_ALONE, "", 0) && queue_withdraw(&visit));
  }
}

/* Every slot is held, by the living or by the dead. */
static void more_clients_than_slots(int holders_die) {
  Client *holders[HOLDERS], *extra = client_start("extra");
  RUN(extra, "UPDATE seats SET capacity = 1000 WHERE lop = 'A'; SELECT enroll('B', 'SV00')");
  for (int i = HOLDERS; i < QUEUE_SLOTS; i += HOLDERS) {
    Client *ballast = client_start("ballast");
    send_job(ballast, occupy_slots);
    EXPECT_ANSWER(ballast, "no_such_class");
  }
  for (int i = 0; i < HOLDERS; i++) {
    char sql[40];
    holders[i] = client_start("holder");
    queue_and_stop(holders[i], sqlite3_snprintf(sizeof sql, sql, "SELECT enroll('A', %d)", i));
  }
  for (int i = 0; holders_die && i < HOLDERS; i++) client_kill(holders[i]);
  EXPECT_SQL(extra, "SELECT enroll('LAST', 'SV01')", "enrolled");
  EXPECT(extra->passed[JOINED] == (holders_die ? 2 : 1));
  for (int i = 0; !holders_die && i < HOLDERS; i++) {
    resume(holders[i]);
    EXPECT_ANSWER(holders[i], "enrolled");
    EXPECT(holders[i]->passed[INSERTED] == (i == 0 ? HOLDERS : 0));
  }
  EXPECT_SQL(extra, "SELECT count(*) FROM dangky", holders_die ? "2" : "514");
  EXPECT_SQL(extra, "SELECT enroll_check()", "ok");
}

void short_load_stories(void) {
  load_story(KILLS, 25, "a kill");
  load_story(THREADS | VANDAL | HASTE | VETOES, 15, "threads, and every trouble but kills");
}

void thread_load_stories(void) {
  load_story(THREADS, 100, "threads");
  load_story(THREADS | VANDAL | HASTE | VETOES, 100, "threads, and every trouble but kills");
}

void long_load_stories(void) {
  load_story(KILLS, 500, "a kill");
  load_story(KILLS | HASTE, 300, "a kill, among short timeouts and long transactions");
  load_story(KILLS | VETOES, 300, "a kill, among rollbacks");
  load_story(STOPS | VETOES, 150, "a stop, among rollbacks");
  load_story(VANDAL, 500, "a damaged locator");
  load_story(KILLS | STOPS | VANDAL | HASTE | VETOES, 150, "every trouble at once");
  story(more_clients_than_slots, false,
        "with every slot taken, one more call takes the plain path");
  story(more_clients_than_slots, true, "the slots of dead callers are used again");
}
