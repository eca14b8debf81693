/*
** A client is stopped, as by SIGSTOP or a debugger, while it holds no SQLite lock. The others, whose
** timeouts never run out, must get past it, and it must get its own true answer when it goes on.
*/
#include "rush/stage.h"

/* Once past it, a call takes the lead at its first try. */
static void expect_no_more_delay(Client *client) {
  int waits = client->passed[WAITING];
  EXPECT_SQL(client, "SELECT enroll('B', 'SV09')", "enrolled");
  EXPECT(client->passed[WAITING] == waits + 1);
}

static void stopped_behind_a_writer(int unused) {
  (void)unused;
  Client *stopped = client_start("SV01"), *caller = client_start("SV02");
  Client *writer = client_start("writer");
  stage->passes_stalled = true;
  RUN(writer, "BEGIN IMMEDIATE");
  take_lead(stopped, NULL);
  advance_to(stopped, LOCKING, 3);
  RUN(writer, "COMMIT");
  EXPECT_SQL(caller, "SELECT enroll('A', 'SV02')", "enrolled");
  expect_no_more_delay(caller);
  resume(stopped);
  EXPECT_ANSWER(stopped, "enrolled");
  EXPECT_SEATED(caller, "SV01 SV02 SV09");
}

/* Nobody else may run its request, and it is first in the queue. */
static void stopped_at_the_head(int unused) {
  (void)unused;
  Client *stopped = client_start("SV01"), *caller = client_start("SV02");
  stage->passes_stalled = true;
  queue_and_stop(stopped, "PRAGMA foreign_keys = OFF; SELECT enroll('A', 'SV01')");
  EXPECT_SQL(caller, "SELECT enroll('A', 'SV02')", "enrolled");
  expect_no_more_delay(caller);
  resume(stopped);
  EXPECT_ANSWER(stopped, "enrolled");
  EXPECT_SEATED(caller, "SV02 SV09 SV01");
}

/* Each of these callers gives up on the queue before the leader counts as stalled. */
static void passed_by_the_hasty(int unused) {
  (void)unused;
  Client *stopped = client_start("SV01"), *hasty = client_start("SV02");
  stage->passes_stalled = true;
  take_lead(stopped, NULL);
  stage->skipped += 1000;
  EXPECT_SQL(hasty, "PRAGMA busy_timeout = 5; SELECT enroll('A', 'SV02')", "enrolled");
  expect_no_more_delay(hasty);
  resume(stopped);
  EXPECT_ANSWER(stopped, "enrolled");
}

/* Run again, its request would be answered already_enrolled. */
static void stopped_after_its_commit(int with_a_follower) {
  Client *stopped = client_start("SV01"), *caller = client_start("SV02");
  take_lead(stopped, NULL);
  if (with_a_follower) queue_up(caller, NULL);
  advance_to(stopped, ENDING_ROUND, 1);
  stage->passes_stalled = true;
  if (!with_a_follower) send_sql(caller, "SELECT enroll('A', 'SV02')");
  EXPECT_ANSWER(caller, "enrolled");
  expect_no_more_delay(caller);
  resume(stopped);
  EXPECT_ANSWER(stopped, "enrolled");
  EXPECT_SEATED(caller, "SV01 SV02 SV09");
}

/* On waking, it must not hand out the answers of a later round that has yet to commit. */
static void wakes_during_a_later_round(int unused) {
  (void)unused;
  Client *stopped = client_start("SV01"), *leader = client_start("SV02");
  Client *follower = client_start("SV03");
  call_until(stopped, NULL, ENDING_ROUND);
  stage->passes_stalled = true;
  RUN(leader, "SELECT enroll('B', 'SV00')");
  stage->passes_stalled = false;
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  advance_to(leader, COMMITTING, 1);
  resume(stopped);
  EXPECT_ANSWER(stopped, "enrolled");
  expect_still_waiting(follower);
  client_kill(leader);
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_SEATED(follower, "SV01 SV00 SV03");
}

/* The follower takes the lead, but must then wait for the write lock, and finds its call served. */
static void slow_commit(int unused) {
  (void)unused;
  Client *slow = client_start("SV01"), *follower = client_start("SV02");
  take_lead(slow, NULL);
  queue_up(follower, NULL);
  advance_to(slow, COMMITTING, 1);
  stage->passes_stalled = true;
  AWAIT(follower->passed[LOCKING] > 0);
  resume(slow);
  EXPECT_ANSWER(slow, "enrolled");
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_SEATED(follower, "SV01 SV02");
}

/* The leader wakes one caller to wake the rest. */
static void stopped_before_waking_the_rest(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *sleeper = client_start("SV02");
  Client *stopped = client_start("SV03");
  take_lead(leader, NULL);
  queue_up(sleeper, NULL);
  queue_and_stop(stopped, NULL);
  advance_to(leader, STEPPING_DOWN, 1);
  EXPECT_ANSWER(sleeper, "enrolled");
  resume(leader);
  resume(stopped);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_ANSWER(stopped, "enrolled");
}

static void stopped_making_the_queue(int unused) {
  (void)unused;
  Client *stopped = client_start("SV01"), *first = client_start("SV02");
  Client *second = client_start("SV03");
  call_until(stopped, NULL, ATTACHING);
  EXPECT_SQL(first, "SELECT enroll('A', 'SV02')", "enrolled");
  EXPECT_SQL(second, "SELECT enroll('A', 'SV03')", "enrolled");
  EXPECT(second->passed[LOCATOR_BUSY] == 0 && second->passed[JOINED] == 1);
  resume(stopped);
  EXPECT_ANSWER(stopped, "enrolled");
}

void stop_stories(void) {
  story(stopped_behind_a_writer, 0, "a leader stopped behind a long transaction is passed once");
  story(stopped_at_the_head, 0, "a stopped head that nobody may serve is passed once");
  story(passed_by_the_hasty, 0,
        "a stopped leader is passed for good by a call with a short timeout");
  story(stopped_after_its_commit, false, "a leader stopped after committing alone is applied once");
  story(stopped_after_its_commit, true, "a leader stopped after its commit keeps no answer back");
  story(wakes_during_a_later_round, 0, "a stopped leader that wakes leaves a later round alone");
  story(slow_commit, 0, "a slow leader that is taken for stopped still serves its round once");
  story(stopped_before_waking_the_rest, 0, "a stopped follower leaves no other asleep");
  story(stopped_making_the_queue, 0, "a stopped maker of the queue delays only the first call");
}

static bool *outran_the_sweep;

/* Where it holds SQLite's lock the others must wait, so it goes on once they have tried to pass. */
static void leader_stops_at(int step) {
  Client *leader = client_start("SV01"), *winner = client_start("SV02");
  Client *loser = client_start("SV03");
  take_lead(leader, NULL);
  queue_up(winner, "SELECT enroll('LAST', 'SV02')");
  stop_at(leader, ANY_STEP, step);
  resume(leader);
  AWAIT(leader->stopped || !leader->working);
  *outran_the_sweep = !leader->working;
  stage->passes_stalled = true;
  stage->skipped += 1000;
  AWAIT(!winner->working || winner->passed[LOCKING] > 1);
  send_sql(loser, "SELECT enroll('LAST', 'SV03')");
  if (leader->stopped) resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_ANSWER(winner, "enrolled");
  EXPECT_ANSWER(loser, "full");
  EXPECT_SEATED(loser, "SV0[12] SV0[12]");
}

void long_stop_stories(void) {
  outran_the_sweep = shared_memory(sizeof *outran_the_sweep);
  for (int step = 1; !*outran_the_sweep; step++) {
    *outran_the_sweep = true; /* a story that is left out, or fails early, ends the sweep */
    story(leader_stops_at, step, "the leader is stopped at step %d", step);
  }
}
