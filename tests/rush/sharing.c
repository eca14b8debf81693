/* Calls share commits, in the order of their arrival, and are answered only after them. */
#include "rush/stage.h"

#include <glob.h>
#include <sys/stat.h>

static const char *const kinds[] = {"processes", "threads"};

/* They connect in one order and call in another, so that only the calls can set the order. */
static void one_commit_in_order(int threads) {
  static const char *const names[] = {"SV01", "SV02", "SV03", "SV04", "SV05", "SV06",
                                      "SV07", "SV08", "SV09", "SV10", "SV11"};
  static const int arrivals[] = {7, 2, 10, 4, 1, 9, 3, 8, 6, 5};
  Client *clients[LENGTH(names)];
  stage->threads = threads;
  for (int i = 0; i < LENGTH(names); i++) clients[i] = client_start(names[i]);
  take_lead(clients[0], NULL);
  for (int i = 0; i < LENGTH(arrivals); i++) queue_up(clients[arrivals[i]], NULL);
  resume(clients[0]);
  for (int i = 0; i < LENGTH(names); i++) {
    EXPECT_ANSWER(clients[i], "enrolled");
    EXPECT(clients[i]->passed[COMMITTED] == (i == 0));
    EXPECT(clients[i]->passed[INSERTED] == (i == 0 ? LENGTH(names) : 0));
  }
  EXPECT_SEATED(clients[1], "SV01 SV08 SV03 SV11 SV05 SV02 SV10 SV04 SV09 SV07 SV06");
}

/* The latecomer gets the slot that a quitter left, ahead of the early bird's. */
static void last_seat_to_the_earliest(int threads) {
  stage->threads = threads;
  Client *leader = client_start("SV01"), *quitter = client_start("SV02");
  Client *early = client_start("SV03"), *late = client_start("SV04");
  take_lead(leader, NULL);
  queue_and_stop(quitter, "PRAGMA busy_timeout = 1; SELECT enroll('LAST', 'SV02')");
  queue_up(early, "SELECT enroll('LAST', 'SV03')");
  advance_to(leader, LOCKED, 1);
  resume(quitter);
  EXPECT_ANSWER(quitter, "!SQLITE_BUSY *");
  queue_up(late, "SELECT enroll('LAST', 'SV04')");
  resume(leader);
  EXPECT_ANSWER(early, "enrolled");
  EXPECT_ANSWER(late, "full");
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SEATED(leader, "SV01 SV03");
}

/* SV00 leaves LAST by moving to another class of its course, which no request calls a drop. */
static void waiter_of_the_same_round(int unused) {
  (void)unused;
  Client *waiter = client_start("SV01"), *mover = client_start("SV00");
  Client *late = client_start("SV02");
  RUN(mover, "INSERT INTO enroll_section(lop, course) VALUES('A', 'MI1'), ('LAST', 'MI1');"
             "SELECT enroll('LAST', 'SV00')");
  take_lead(waiter, "SELECT enroll_wait('LAST', 'SV01')");
  queue_up(mover, "SELECT enroll_wait('A', 'SV00')");
  queue_up(late, "SELECT enroll('LAST', 'SV02', 'r2')");
  resume(waiter);
  EXPECT_ANSWER(waiter, "waitlisted");
  EXPECT_ANSWER(mover, "enrolled");
  EXPECT_ANSWER(late, "full");
  EXPECT(mover->passed[INSERTED] == 1);
  EXPECT_SQL(late, "SELECT sinh_vien FROM dangky WHERE lop = 'LAST'", "SV01");
}

static void no_answer_before_commit(int threads) {
  stage->threads = threads;
  Client *leader = client_start("SV01"), *winner = client_start("SV02");
  Client *loser = client_start("SV03"), *reader = client_start("reader");
  RUN(reader, "SELECT enroll('B', 'SV00')");
  take_lead(leader, NULL);
  queue_up(winner, "SELECT enroll('LAST', 'SV02')");
  queue_up(loser, "SELECT enroll('LAST', 'SV03')");
  advance_to(leader, SYNCING, 1);
  expect_still_waiting(winner);
  expect_still_waiting(loser);
  EXPECT_SEATED(reader, "SV00");
  resume(leader);
  EXPECT_ANSWER(winner, "enrolled");
  EXPECT_SEATED(winner, "SV00 SV01 SV02");
  EXPECT_ANSWER(loser, "full");
  EXPECT_ANSWER(leader, "enrolled");
}

static const struct {
  const char *call, *answer, *detail;
} calls[] = {
    {"SELECT enroll('last', 'SV02', 'r1')", "enrolled", "*\"lop\":\"LAST\"}"},
    {"SELECT enroll('last', 'SV02', 'r1')", "enrolled", "*\"replayed\":true*"},
    {"SELECT enroll('LAST', 'SV03', 'r2')", "full", "*\"outcome\":\"full\"*"},
    {"SELECT enroll_wait('LAST', 'SV04')", "waitlisted", "*\"position\":1}"},
    {"SELECT enroll_wait('LAST', 'SV05')", "waitlisted", "*\"position\":2}"},
    {"SELECT enroll_wait('LAST', 'SV05', 'r3')", "already_waitlisted", "*\"position\":2}"},
    {"SELECT enroll_hold('A', 'SV06', 60)", "held", "*\"expires_at\":1800000060}"},
    {"SELECT enroll_all('[\"A\", \"B\"]', 'SV07')", "enrolled", "*\"lop\":\"A\"}"},
    {"SELECT enroll_swap('A', 'B', 'SV08')", "changed", "*\"lop\":\"B\"}"},
    {"SELECT enroll_change('[\"A\"]', '[\"B\"]', 'SV09')", "changed", "*\"lop\":\"B\"}"},
    {"SELECT unenroll('A', 'SV10')", "dropped", "*\"outcome\":\"dropped\"*"},
    {"SELECT enroll('NONE', 'SV11', 'r4')", "no_such_class", "*\"lop\":\"NONE\"}"},
    {"SELECT enroll('B', 'Đặng ''\"12')", "enrolled", "*\"lop\":\"B\"}"},
};

static void every_function(int threads) {
  stage->threads = threads;
  stage->now = 1800000000;
  Client *leader = client_start("SV01"), *callers[LENGTH(calls)];
  RUN(leader, "SELECT enroll('A', 'SV08'), enroll('A', 'SV09'), enroll('A', 'SV10')");
  take_lead(leader, NULL);
  for (int i = 0; i < LENGTH(calls); i++) queue_up(callers[i] = client_start("one"), calls[i].call);
  resume(leader);
  for (int i = 0; i < LENGTH(calls); i++) {
    EXPECT_ANSWER(callers[i], calls[i].answer);
    EXPECT_SQL(callers[i], "SELECT enroll_detail()", calls[i].detail);
    EXPECT(callers[i]->passed[LOCKED] == 0);
  }
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SQL(leader,
             "SELECT group_concat(lop || ':' || sinh_vien, ' ')"
             " FROM (SELECT * FROM dangky ORDER BY 1, 2)",
             "A:SV01 A:SV07 B:SV07 B:SV08 B:SV09 B:Đặng '\"12 LAST:SV02");
  EXPECT_SQL(leader, "SELECT group_concat(request_id) FROM enroll_log", "r1");
  EXPECT_SQL(leader, "SELECT unenroll('LAST', 'SV02'); SELECT enroll('last', 'SV02', 'r1')",
             "enrolled");
  EXPECT_SQL(leader, "SELECT group_concat(sinh_vien) FROM dangky WHERE lop = 'LAST'", "SV04");
  EXPECT_SQL(leader, "SELECT enroll_check()", "ok");
}

/* The round is under way when registration opens, and the call comes just after. */
static void judged_by_the_time_of_the_call(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *punctual = client_start("SV02");
  stage->now = 1799999999;
  RUN(leader, "INSERT INTO enroll_window(lop, opens_at) VALUES('B', 1800000000)");
  take_lead(leader, NULL);
  advance_to(leader, CLAIMED, 1);
  stage->now = 1800000000;
  queue_up(punctual, "SELECT enroll('B', 'SV02')");
  resume(leader);
  EXPECT_ANSWER(punctual, "enrolled");
  EXPECT_ANSWER(leader, "enrolled");
}

static void switched_on_and_off(int unused) {
  (void)unused;
  Client *admin = client_start("admin"), *caller = client_start("caller");
  RUN(admin, "SELECT enroll_config('rush', 0)");
  RUN(caller, "SELECT enroll('A', 'SV01')");
  EXPECT(caller->passed[JOINED] == 0);
  RUN(admin, "SELECT enroll_config('rush', 1)");
  RUN(caller, "SELECT enroll('A', 'SV02')");
  EXPECT(caller->passed[JOINED] == 1);
  RUN(admin, "SELECT enroll_config('rush', 0)");
  RUN(caller, "SELECT enroll('A', 'SV03')");
  int joined = caller->passed[JOINED];
  RUN(caller, "SELECT enroll('A', 'SV04')");
  EXPECT(caller->passed[JOINED] == joined);
  EXPECT_SEATED(admin, "SV01 SV02 SV03 SV04");
}

static int count_threads(const Client *client) {
  char pattern[64];
  glob_t found;
  sqlite3_snprintf(sizeof pattern, pattern, "/proc/%d/task/*", client->process);
  EXPECT(glob(pattern, 0, NULL, &found) == 0);
  int count = (int)found.gl_pathc;
  globfree(&found);
  return count;
}

static void no_background_thread(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  advance_to(leader, COMMITTING, 1);
  EXPECT(count_threads(leader) == 1);
  EXPECT(count_threads(follower) == 1);
  resume(leader);
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_ANSWER(leader, "enrolled");
}

/* The WAL starts at some 1,200 pages, and a checkpoint would copy them into the database. */
static void checkpoints(int pages) {
  Client *leader = client_start("SV01"), *crowd[4];
  struct stat database;
  for (int i = 0; i < LENGTH(crowd); i++) crowd[i] = client_start("follower");
  RUN(crowd[0], "PRAGMA wal_autocheckpoint = 0; CREATE TABLE filler AS SELECT zeroblob(5e6)");
  send_sql(leader, "PRAGMA wal_autocheckpoint = %d", pages);
  answer_of(leader);
  take_lead(leader, NULL);
  for (int i = 0; i < LENGTH(crowd); i++)
    queue_up(crowd[i], "SELECT enroll('A', hex(randomblob(8)))");
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  for (int i = 0; i < LENGTH(crowd); i++) EXPECT_ANSWER(crowd[i], "enrolled");
  EXPECT(stat(stage->database, &database) == 0 && (database.st_size > 5000000) == (pages != 1000));
  EXPECT_SQL(leader, "PRAGMA wal_autocheckpoint", pages == 1000 ? "1000" : "999");
}

static void actors_and_overrides(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *dean = client_start("dean"),
         *plain = client_start("SV03");
  RUN(leader, "SELECT enroll('LAST', 'SV00'); SELECT enroll_actor('portal')");
  RUN(dean, "SELECT enroll_actor('dean')");
  take_lead(leader, NULL);
  queue_up(dean, "SELECT enroll_override('[]', '[\"LAST\"]', 'SV02', '[\"full\"]', 'final year')");
  queue_up(plain, NULL);
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_ANSWER(dean, "changed");
  EXPECT_ANSWER(plain, "enrolled");
  EXPECT(dean->passed[LOCKED] == 0);
  EXPECT_SQL(leader, "SELECT group_concat(quote(actor) || ':' || quote(note), ' ') FROM enroll_log",
             "NULL:NULL 'portal':NULL 'dean':'final year' NULL:NULL");
}

static void needs_wal(int unused) {
  (void)unused;
  Client *admin = client_start("admin");
  EXPECT_SQL(admin, "PRAGMA journal_mode = DELETE", "delete");
  EXPECT_SQL(admin, "SELECT enroll('A', 'SV01')", "enrolled");
  EXPECT(admin->passed[JOINED] == 0);
  EXPECT_SQL(admin, "SELECT enroll_config('rush', 0)", "0");
  EXPECT_SQL(admin, "SELECT enroll_config('rush', 1)", "!SQLITE_ERROR enroll_config: *WAL*");
  EXPECT_SQL(admin, "SELECT enroll_config('rush')", "0");
}

static void stories_for(int threads) {
  const char *kind = kinds[threads];
  story(one_commit_in_order, threads, "%s share one commit, in order of arrival", kind);
  story(last_seat_to_the_earliest, threads, "the last seat goes to the earliest of the %s", kind);
  story(no_answer_before_commit, threads, "%s hear nothing before the commit", kind);
  story(every_function, threads, "%s send every function, and request ids, through the queue",
        kind);
}

void thread_stories(void) {
  stories_for(true);
}

void sharing_stories(void) {
  stories_for(false);
  stories_for(true);
  story(judged_by_the_time_of_the_call, 0, "a call is never judged by a clock from before it");
  story(waiter_of_the_same_round, 0, "a seat freed in a round goes to a waiter of the same round");
  story(switched_on_and_off, 0, "open connections follow the setting");
  story(no_background_thread, 0, "a round starts no thread");
  story(checkpoints, 1000, "a leader puts off the usual checkpoint, and restores the setting");
  story(checkpoints, 999, "a leader keeps to a checkpoint setting that the host chose");
  story(actors_and_overrides, 0, "a call keeps its own actor, reason and waived rules");
  story(needs_wal, 0, "without WAL the setting is refused and nothing is queued");
}
