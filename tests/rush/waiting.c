/* How a wait in the queue ends without a commit: a timeout, a refusal or an interrupt. */
#include "rush/stage.h"

static const char busy[] = "!SQLITE_BUSY enroll: *nothing was changed*";

static Client *start_writer(void) {
  Client *writer = client_start("writer");
  RUN(writer, "BEGIN IMMEDIATE");
  return writer;
}

/* Ends the writer's transaction. One more call then passes through the queue, to flush it. */
static void expect_only(Client *writer, Client *patient, const char *seated) {
  RUN(writer, "COMMIT");
  if (patient) EXPECT_ANSWER(patient, "enrolled");
  EXPECT_SQL(writer, "SELECT enroll('A', 'SV09')", "enrolled");
  EXPECT_SEATED(writer, seated);
}

static void follower_times_out(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *hasty = client_start("SV02"), *writer = start_writer();
  take_lead(leader, NULL);
  resume(leader);
  queue_up(hasty, "PRAGMA busy_timeout = 70; SELECT enroll('A', 'SV02')");
  EXPECT_ANSWER(hasty, busy);
  EXPECT_SQL(hasty, "PRAGMA busy_timeout", "70");
  expect_only(writer, leader, "SV01 SV09");
}

static void leader_times_out(int unused) {
  (void)unused;
  Client *hasty = client_start("SV01"), *patient = client_start("SV02"), *writer = start_writer();
  take_lead(hasty, "PRAGMA busy_timeout = 70; SELECT enroll('A', 'SV01')");
  queue_up(patient, NULL);
  resume(hasty);
  EXPECT_ANSWER(hasty, busy);
  EXPECT_SQL(hasty, "PRAGMA busy_timeout", "70");
  expect_only(writer, patient, "SV02 SV09");
}

/* Were SQLite then given the whole timeout again, the answer would take days. */
static void one_timeout_for_queue_and_lock(int unused) {
  (void)unused;
  Client *caller = client_start("SV01"), *writer = start_writer();
  queue_and_stop(caller, NULL);
  stage->skipped += 1000000000;
  resume(caller);
  EXPECT_ANSWER(caller, busy);
  expect_only(writer, NULL, "SV09");
}

static void claimed_call_outlasts_its_timeout(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *hasty = client_start("SV02");
  take_lead(leader, NULL);
  queue_and_stop(hasty, "PRAGMA busy_timeout = 1; SELECT enroll('A', 'SV02')");
  advance_to(leader, CLAIMED, 2);
  resume(hasty);
  expect_still_waiting(hasty);
  resume(leader);
  EXPECT_ANSWER(hasty, "enrolled");
  EXPECT_ANSWER(leader, "enrolled");
}

static void frozen_leader_without_the_lock(int unused) {
  (void)unused;
  Client *frozen = client_start("SV01"), *caller = client_start("SV02");
  take_lead(frozen, NULL);
  EXPECT_SQL(caller, "PRAGMA busy_timeout = 30; SELECT enroll('A', 'SV02')", "enrolled");
  resume(frozen);
  EXPECT_ANSWER(frozen, "enrolled");
  EXPECT_SEATED(caller, "SV02 SV01");
}

/* A connection whose last call succeeded queues before it looks, so both kinds are tried. */
static void sold_out_behind_a_writer(int with_a_leader) {
  Client *leader = client_start("SV01"), *fresh = client_start("SV02");
  Client *lucky = client_start("SV03");
  RUN(lucky, "SELECT enroll('LAST', 'SV00')");
  Client *writer = start_writer();
  if (with_a_leader) take_lead(leader, NULL);
  EXPECT_SQL(fresh, "SELECT enroll('LAST', 'SV02')", "full");
  EXPECT_SQL(lucky, "SELECT enroll('LAST', 'SV03')", "full");
  if (with_a_leader) resume(leader);
  expect_only(writer, with_a_leader ? leader : NULL,
              with_a_leader ? "SV00 SV01 SV09" : "SV00 SV09");
}

static void sells_out_during_the_wait(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *waiter = client_start("SV02"), *writer = start_writer();
  take_lead(leader, NULL);
  queue_up(waiter, "SELECT enroll('LAST', 'SV02')");
  RUN(writer, "SELECT enroll('LAST', 'SV00'); COMMIT; BEGIN IMMEDIATE");
  EXPECT_ANSWER(waiter, "full");
  resume(leader);
  expect_only(writer, leader, "SV00 SV01 SV09");
}

static void interrupted_in_the_queue(int with_request_id) {
  Client *leader = client_start("SV01"), *waiter = client_start("SV02"), *writer = start_writer();
  take_lead(leader, NULL);
  queue_up(waiter, with_request_id ? "SELECT enroll('A', 'SV02', 'r2')" : NULL);
  client_interrupt(waiter);
  EXPECT_ANSWER(waiter, "!SQLITE_INTERRUPT *");
  EXPECT_SQL(waiter, "PRAGMA busy_timeout", "1000000000");
  resume(leader);
  expect_only(writer, leader, "SV01 SV09");
}

static void interrupted_once_claimed(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  advance_to(leader, COMMITTING, 1);
  client_interrupt(follower);
  expect_still_waiting(follower);
  resume(leader);
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_ANSWER(leader, "enrolled");
}

static void leader_interrupted(int point) {
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  advance_to(leader, point, point == CLAIMED ? 2 : 1);
  client_interrupt(leader);
  resume(leader);
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_ANSWER(leader, point == CLAIMED ? "!SQLITE_INTERRUPT *" : "enrolled");
  EXPECT_SEATED(follower, point == CLAIMED ? "SV02" : "SV01 SV02");
}

/* Counted against the first waiter's wakings, so that the machine's speed does not matter. */
static void long_round(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *crowd[60];
  take_lead(leader, NULL);
  for (int i = 0; i < LENGTH(crowd); i++) {
    queue_up(crowd[i] = client_start("one"), "SELECT enroll('A', hex(randomblob(8)))");
  }
  advance_to(leader, COMMITTING, 1);
  Client *first = crowd[0], *last = crowd[LENGTH(crowd) - 1];
  int enough = first->passed[WAITING] + 24, before = last->passed[WAITING];
  AWAIT(first->passed[WAITING] >= enough);
  EXPECT(last->passed[WAITING] - before < 12);
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  for (int i = 0; i < LENGTH(crowd); i++) EXPECT_ANSWER(crowd[i], "enrolled");
}

void waiting_stories(void) {
  story(follower_times_out, 0, "a follower behind a long transaction is busy, and never applied");
  story(leader_times_out, 0, "a leader behind a long transaction is busy; its follower waits on");
  story(one_timeout_for_queue_and_lock, 0, "time in the queue counts against the busy timeout");
  story(claimed_call_outlasts_its_timeout, 0, "a claimed call waits past its timeout");
  story(frozen_leader_without_the_lock, 0, "a caller gets past a frozen leader at its timeout");
  story(sold_out_behind_a_writer, false, "a sold-out class does not wait for a writer");
  story(sold_out_behind_a_writer, true, "a sold-out class does not wait for a writer or a leader");
  story(long_round, 0, "callers at the back of a long round seldom wake");
  story(sells_out_during_the_wait, 0, "a class that sells out ends the wait");
  story(interrupted_in_the_queue, false, "an interrupt withdraws a waiting call");
  story(interrupted_in_the_queue, true, "an interrupt withdraws a waiting call with a request id");
  story(interrupted_once_claimed, 0, "an interrupt does not hide the answer to a claimed call");
  story(leader_interrupted, CLAIMED, "an interrupted leader fails alone");
  story(leader_interrupted, COMMITTED, "a leader interrupted after its commit still answers");
}
