/* kill -9 at each step of the protocol: every survivor gets its true answer, exactly once. */
#include "rush/stage.h"

typedef struct Round {
  Client *leader, *winner, *loser, *dropper;
} Round;

/* Run twice, each follower's request would get another answer; run out of order, two would. */
static Round gather(void) {
  Round round = {client_start("SV01"), client_start("SV02"), client_start("SV03"),
                 client_start("SV00")};
  RUN(round.dropper, "SELECT enroll('B', 'SV00')");
  take_lead(round.leader, NULL);
  queue_and_stop(round.winner, "SELECT enroll('LAST', 'SV02')");
  queue_and_stop(round.loser, "SELECT enroll('LAST', 'SV03', 'r3')");
  queue_and_stop(round.dropper, "SELECT unenroll('B', 'SV00')");
  return round;
}

static void expect_true_answers(Round round, const char *seated) {
  EXPECT_ANSWER(round.loser, "full");
  EXPECT_SQL(round.loser, "SELECT json_extract(enroll_detail(), '$.replayed')", "-");
  EXPECT_ANSWER(round.dropper, "dropped");
  EXPECT_SQL(round.dropper, "SELECT enroll('A', 'SV04')", "enrolled");
  EXPECT_SEATED(round.dropper, seated);
  EXPECT_SQL(round.dropper, "SELECT count(*) FROM enroll_log WHERE sinh_vien = 'SV00'", "2");
  EXPECT_SQL(round.dropper, "PRAGMA integrity_check", "ok");
}

static void resume_followers(Round round) {
  resume(round.dropper);
  resume(round.loser);
  resume(round.winner);
}

#define LOST "SV02 SV04"
#define KEPT "SV01 SV02 SV04"
#define EITHER "*SV02 SV04"

static const struct {
  const char *name;
  Point point;
  int nth;
  const char *seated;
} steps[] = {
    {"with the write lock", LOCKED, 1, LOST},
    {"with half the requests claimed", CLAIMED, 2, LOST},
    {"with all the requests claimed", CLAIMED, 4, LOST},
    {"with seats written", INSERTED, 2, LOST},
    {"about to commit", COMMITTING, 1, LOST},
    {"half way through writing the WAL", WRITING_WAL, 4, LOST},
    {"before the sync", SYNCING, 1, LOST},
    {"with the WAL written but not published", SYNCED, 1, LOST},
    {"half way through publishing", PUBLISHING, 1, KEPT},
    {"after the commit", COMMITTED, 1, KEPT},
    {"before the first answer", ENDING_ROUND, 1, KEPT},
    {"before it wakes anyone", WAKING, 1, KEPT},
    {"after the last answer", STEPPING_DOWN, 1, KEPT},
    {"about to leave", LEAVING, 1, KEPT},
};

static void leader_dies(int step) {
  Round round = gather();
  resume_followers(round);
  advance_to(round.leader, steps[step].point, steps[step].nth);
  client_kill(round.leader);
  EXPECT_ANSWER(round.winner, "enrolled");
  expect_true_answers(round, steps[step].seated);
}

static void leader_dies_after_an_earlier_round(int unused) {
  (void)unused;
  Client *first = client_start("SV08"), *second = client_start("SV09");
  take_lead(first, NULL);
  queue_up(second, NULL);
  resume(first);
  EXPECT_ANSWER(first, "enrolled");
  EXPECT_ANSWER(second, "enrolled");
  Round round = gather();
  resume_followers(round);
  advance_to(round.leader, SYNCED, 1);
  client_kill(round.leader);
  EXPECT_ANSWER(round.winner, "enrolled");
  expect_true_answers(round, "SV08 SV09 " LOST);
}

static void leader_dies_before_the_lock(int unused) {
  (void)unused;
  Round round = gather();
  resume_followers(round);
  client_kill(round.leader);
  EXPECT_ANSWER(round.winner, "enrolled");
  expect_true_answers(round, LOST);
}

static void follower_dies_unclaimed(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *dead = client_start("SV02"), *next = client_start("SV03");
  take_lead(leader, NULL);
  queue_up(dead, "SELECT enroll('LAST', 'SV02')");
  queue_up(next, "SELECT enroll('LAST', 'SV03')");
  client_kill(dead);
  resume(leader);
  EXPECT_ANSWER(next, "enrolled");
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SEATED(leader, "SV01 SV03");
}

/* The newcomer must not inherit the dead one's slot, and with it the answer on its way. */
static void follower_dies_claimed(int point) {
  Client *leader = client_start("SV01"), *dead = client_start("SV02"), *next = client_start("SV03");
  take_lead(leader, NULL);
  queue_and_stop(dead, "SELECT enroll('LAST', 'SV02', 'r2')");
  advance_to(leader, point, 1);
  client_kill(dead);
  queue_up(next, "SELECT enroll_hold('B', 'SV03', 60)");
  resume(leader);
  EXPECT_ANSWER(next, "held");
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SQL(next, "SELECT enroll('LAST', 'SV02', 'r2')", "enrolled");
  EXPECT_SEATED(next, "SV01 SV02");
}

/*
** The leader's whole transaction is in the WAL, where recovery would find it. Its follower is then
** told "busy", so no later recovery may.
*/
static void unpublished_round(int survivor_is_told_busy) {
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  Client *writer = client_start("writer");
  RUN(writer, "SELECT enroll('B', 'SV00')");
  take_lead(leader, NULL);
  queue_and_stop(follower, "PRAGMA busy_timeout = 1; SELECT enroll('A', 'SV02')");
  advance_to(leader, SYNCED, 1);
  client_kill(leader);
  if (survivor_is_told_busy) {
    advance_to(follower, ENDING_ROUND, 1);
    RUN(writer, "BEGIN IMMEDIATE");
    resume(follower);
    EXPECT_ANSWER(follower, "!SQLITE_BUSY *");
  }
  client_kill(follower);
  client_kill(writer);
  Client *heir = client_start("heir");
  EXPECT_SEATED(heir, survivor_is_told_busy ? "SV00" : "SV00 SV01 SV02");
}

/* Only the write lock can tell it the truth, so its timeout no longer applies. */
static void doubt_outlasts_the_timeout(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  Client *writer = client_start("writer"), *newcomer = client_start("SV03");
  take_lead(leader, NULL);
  queue_and_stop(follower, "PRAGMA busy_timeout = 1; SELECT enroll('A', 'SV02')");
  advance_to(leader, COMMITTING, 1);
  client_kill(leader);
  RUN(writer, "BEGIN IMMEDIATE");
  EXPECT_SQL(newcomer, "PRAGMA busy_timeout = 1; SELECT enroll('A', 'SV03')", "!SQLITE_BUSY *");
  resume(follower);
  expect_still_waiting(follower);
  RUN(writer, "ROLLBACK");
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_SEATED(writer, "SV02");
}

/* A plain writer goes first, and the newcomer who clears up is of another fingerprint. */
static void stranger_recovers(int point) {
  Round round = gather();
  Client *stranger = client_start("stranger");
  advance_to(round.leader, point, 1);
  client_kill(round.leader);
  RUN(stranger, "CREATE TABLE note(text); PRAGMA foreign_keys = OFF");
  queue_and_stop(stranger, "SELECT enroll_hold('B', 'SV05', 60)");
  advance_to(stranger, STEPPING_DOWN, 1);
  resume(stranger);
  resume_followers(round);
  EXPECT_ANSWER(stranger, "held");
  EXPECT_ANSWER(round.winner, "enrolled");
  expect_true_answers(round, point == COMMITTED ? KEPT : LOST);
}

/* It can run no SQL to learn the truth, so the least it owes is not to deny it. */
static void interrupted_survivor(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  advance_to(leader, COMMITTED, 1);
  client_interrupt(follower);
  client_kill(leader);
  EXPECT_ANSWER(follower, "!SQLITE_INTERRUPT *may have been applied*");
  EXPECT_SQL(follower, "SELECT enroll('A', 'SV03')", "enrolled");
  EXPECT_SEATED(follower, "SV01 SV02 SV03");
}

/* It cannot write over the unpublished round, so recovery of the WAL may still find it. */
static void survivor_with_a_failing_disk(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  RUN(follower, "SELECT enroll('B', 'SV00')");
  take_lead(leader, NULL);
  queue_up(follower, "SELECT enroll('A', 'SV02', 'r2')");
  advance_to(leader, SYNCED, 1);
  follower->failing_syncs = 1000000;
  client_kill(leader);
  EXPECT_ANSWER(follower, "!SQLITE_IOERR *may have been applied*");
  follower->failing_syncs = 0;
  EXPECT_SQL(follower, "SELECT enroll('A', 'SV02', 'r2')", "enrolled");
  EXPECT_SEATED(follower, "SV00 SV02");
}

static void leader_dies_before_its_own_sync(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  RUN(leader, "PRAGMA synchronous = NORMAL; SELECT enroll('B', 'SV00')");
  RUN(follower, "PRAGMA synchronous = NORMAL");
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  advance_to(leader, SYNCING, 1);
  client_kill(leader);
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT(follower->passed[SYNCED] == 1 && follower->passed[INSERTED] == 0);
}

/* Its transaction is in the WAL, where recovery could find it, so "busy" might be a lie. */
static void commit_fails_at_its_sync(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  Client *writer = client_start("writer");
  RUN(writer, "SELECT enroll('B', 'SV00')");
  leader->failing_syncs = 1;
  take_lead(leader, NULL);
  queue_and_stop(follower, "PRAGMA busy_timeout = 1; SELECT enroll('A', 'SV02')");
  advance_to(leader, STEPPING_DOWN, 1);
  RUN(writer, "BEGIN IMMEDIATE");
  resume(leader);
  resume(follower);
  expect_still_waiting(follower);
  RUN(writer, "ROLLBACK");
  EXPECT_ANSWER(leader, "enrolled");
  bool seated = !sqlite3_strglob("enrolled", answer_of(follower));
  if (!seated) EXPECT_ANSWER(follower, "!SQLITE_BUSY *");
  EXPECT_SQL(writer, "SELECT count(*) FROM dangky WHERE sinh_vien = 'SV02'", seated ? "1" : "0");
}

void death_stories(void) {
  story(leader_dies_before_the_lock, 0, "the leader is killed before it has the write lock");
  for (int i = 0; i < LENGTH(steps); i++)
    story(leader_dies, i, "the leader is killed %s", steps[i].name);
  story(leader_dies_after_an_earlier_round, 0, "an earlier round's receipt proves no later round");
  story(leader_dies_before_its_own_sync, 0, "under NORMAL a survivor syncs a dead leader's commit");
  story(commit_fails_at_its_sync, 0,
        "a follower in a commit that failed is not told busy too soon");
  story(follower_dies_unclaimed, 0, "a follower killed while waiting is not served");
  story(follower_dies_claimed, COMMITTING, "a follower is killed once claimed");
  story(follower_dies_claimed, STEPPING_DOWN, "a follower is killed once answered");
  story(unpublished_round, false, "WAL recovery applies an unpublished round that nobody survived");
  story(unpublished_round, true,
        "WAL recovery does not apply a round whose survivor was told busy");
  story(doubt_outlasts_the_timeout, 0,
        "a survivor in doubt waits out a writer; a newcomer need not");
  story(stranger_recovers, SYNCED, "a newcomer clears up after a lost round");
  story(stranger_recovers, COMMITTED, "a newcomer clears up after a committed round");
  story(survivor_with_a_failing_disk, 0, "a survivor whose disk fails is told that it is in doubt");
  story(interrupted_survivor, 0,
        "an interrupted survivor is told that its call may have been applied");
}

/* The sweeps kill a client at its first step, then its second, and so on to its last. */

static bool *outran_the_sweep;

static void kill_at_step(Client *client, int step) {
  stop_at(client, ANY_STEP, step);
  resume(client);
  AWAIT(client->stopped || !client->working);
  *outran_the_sweep = !client->working;
  client_kill(client);
}

static void leader_dies_at(int step) {
  Round round = gather();
  resume_followers(round);
  kill_at_step(round.leader, step);
  EXPECT_ANSWER(round.winner, "enrolled");
  expect_true_answers(round, EITHER);
}

/* A follower clears up after the leader, and is killed in its turn. */
static void recoverer_dies_at(int step, Point leaders_end) {
  Client *leader = client_start("SV01"), *recoverer = client_start("SV02");
  Client *survivor = client_start("SV03");
  RUN(survivor, "SELECT enroll('B', 'SV00')");
  take_lead(leader, NULL);
  queue_and_stop(recoverer, "SELECT enroll('A', 'SV02', 'r2')");
  queue_and_stop(survivor, NULL);
  advance_to(leader, leaders_end, 1);
  client_kill(leader);
  kill_at_step(recoverer, step);
  resume(survivor);
  EXPECT_ANSWER(survivor, "enrolled");
  EXPECT_SQL(survivor, "SELECT enroll('A', 'SV02', 'r2')", "enrolled");
  EXPECT_SEATED(survivor,
                leaders_end == COMMITTED ? "SV00 SV01 SV02 SV03" : "SV00 SV0[23] SV0[23]");
}

static void recoverer_of_a_lost_round_dies_at(int step) {
  recoverer_dies_at(step, SYNCED);
}

static void recoverer_of_a_committed_round_dies_at(int step) {
  recoverer_dies_at(step, COMMITTED);
}

/* From before it has a queue at all. */
static void first_caller_dies_at(int step) {
  Client *first = client_start("SV01"), *next = client_start("SV02");
  stop_at(first, ANY_STEP, 1);
  send_sql(first, "SELECT enroll('A', 'SV01', 'r1')");
  await_stop(first);
  kill_at_step(first, step);
  EXPECT_SQL(next, "SELECT enroll('A', 'SV01', 'r1')", "enrolled");
  EXPECT(next->passed[JOINED] == 1);
  EXPECT_SEATED(next, "SV01");
}

static void sweep(void (*play)(int step), const char *victim) {
  *outran_the_sweep = false;
  for (int step = 1; !*outran_the_sweep; step++) {
    *outran_the_sweep = true; /* a story that is left out, or fails early, ends the sweep */
    story(play, step, "%s is killed at step %d", victim, step);
  }
}

void long_death_stories(void) {
  outran_the_sweep = shared_memory(sizeof *outran_the_sweep);
  sweep(first_caller_dies_at, "the first caller");
  sweep(leader_dies_at, "the leader");
  sweep(recoverer_of_a_lost_round_dies_at, "the recoverer of a lost round");
  sweep(recoverer_of_a_committed_round_dies_at, "the recoverer of a committed round");
}
