/* A new connection's first call queues like any other: on the plain path it would starve. */
#include "rush/stage.h"

enum { CROWD = 32 };

static const struct {
  const char *name, *sql;
} openings[] = {
    {"with a request id", "SELECT enroll('A', 'SV02', 'r2')"},
    {"after reading seats", "SELECT count(*) FROM seats; SELECT enroll('A', 'SV02', 'r2')"},
    {"after enroll_init()", "SELECT enroll_init(); SELECT enroll('A', 'SV02', 'r2')"},
    {"after enroll_check()", "SELECT enroll_check(); SELECT enroll('A', 'SV02', 'r2')"},
    {"after enroll_config()", "SELECT enroll_config('rush'); SELECT enroll('A', 'SV02', 'r2')"},
    {"after a refusal", "SELECT enroll('NONE', 'SV02'); SELECT enroll('A', 'SV02')"},
};

static void first_call(int which) {
  Client *leader = client_start("SV01"), *fresh = client_start("SV02");
  take_lead(leader, NULL);
  queue_up(fresh, openings[which].sql);
  resume(leader);
  EXPECT_ANSWER(fresh, "enrolled");
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT(fresh->passed[INSERTED] == 0);
  EXPECT_SEATED(leader, "SV01 SV02");
}

static void while_the_queue_is_made(int unused) {
  (void)unused;
  Client *maker = client_start("SV01"), *fresh = client_start("SV02");
  call_until(maker, NULL, ATTACHING);
  call_until(fresh, NULL, LOCATOR_BUSY);
  advance_to(maker, LOCKING, 1);
  advance_to(fresh, JOINED, 1);
  resume(maker);
  EXPECT_ANSWER(maker, "enrolled");
  resume(fresh);
  EXPECT_ANSWER(fresh, "enrolled");
  EXPECT(fresh->passed[INSERTED] == 0);
}

static void maker_stands_still(int unused) {
  (void)unused;
  Client *frozen = client_start("SV01"), *fresh = client_start("SV02");
  call_until(frozen, NULL, ATTACHING);
  EXPECT_SQL(fresh, "PRAGMA busy_timeout = 30; SELECT enroll('A', 'SV02')", "enrolled");
  resume(frozen);
  EXPECT_ANSWER(frozen, "enrolled");
  EXPECT_SEATED(fresh, "SV02 SV01");
}

static void crowd_behind_a_writer(int unused) {
  (void)unused;
  Client *writer = client_start("writer"), *crowd[CROWD];
  RUN(writer, "BEGIN IMMEDIATE");
  for (int i = 0; i < CROWD; i++) crowd[i] = client_start("fresh");
  for (int i = 0; i < CROWD; i++) send_sql(crowd[i], "SELECT enroll('A', %d)", i);
  for (int i = 0; i < CROWD; i++) {
    AWAIT(crowd[i]->passed[JOINED] || crowd[i]->passed[LOCKING]);
    EXPECT(crowd[i]->passed[JOINED] == 1);
  }
  RUN(writer, "COMMIT");
  for (int i = 0; i < CROWD; i++) EXPECT_ANSWER(crowd[i], "enrolled");
  EXPECT_SQL(writer, "SELECT enroll_check()", "ok");
}

void arrival_stories(void) {
  for (int i = 0; i < LENGTH(openings); i++)
    story(first_call, i, "a first call %s is queued", openings[i].name);
  story(while_the_queue_is_made, 0, "a first call is queued although another is making the queue");
  story(maker_stands_still, 0, "a first call gets past a frozen maker of the queue");
  story(crowd_behind_a_writer, 0, "the first calls of a crowd are all queued");
}
