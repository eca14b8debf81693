/* One request's error reaches its own caller and nobody else. */
#include "rush/stage.h"

#include <string.h>

#define VETO(raise)                                                                                \
  "CREATE TRIGGER veto AFTER INSERT ON dangky WHEN new.sinh_vien = 'BAD'"                          \
  " BEGIN SELECT RAISE(" raise "); END"

/* enroll_init() puts back the triggers and index that go with the old table. */
#define DANGKY_WITH(constraint)                                                                    \
  "CREATE TABLE known(id TEXT PRIMARY KEY);"                                                       \
  "INSERT INTO known VALUES('SV01'), ('SV02'), ('SV03'); DROP TABLE dangky;"                       \
  "CREATE TABLE dangky(lop TEXT NOT NULL COLLATE NOCASE, sinh_vien TEXT NOT NULL COLLATE NOCASE"   \
  " " constraint ", PRIMARY KEY(lop, sinh_vien)); SELECT enroll_init()"

static const struct {
  const char *name, *set_up, *error;
} faults[] = {
    {"RAISE(ROLLBACK)", VETO("ROLLBACK, 'vetoed'"), "!SQLITE_CONSTRAINT_TRIGGER enroll: *vetoed*"},
    {"RAISE(FAIL)", VETO("FAIL, 'vetoed'"), "!SQLITE_CONSTRAINT_TRIGGER enroll: *vetoed*"},
    {"RAISE(IGNORE)",
     "CREATE TRIGGER veto BEFORE INSERT ON dangky WHEN new.sinh_vien = 'BAD'"
     " BEGIN SELECT RAISE(IGNORE); END",
     "!SQLITE_CONSTRAINT_TRIGGER enroll: *"},
    {"a CHECK", DANGKY_WITH("CHECK(sinh_vien <> 'BAD')"), "!SQLITE_CONSTRAINT_CHECK enroll: *"},
    {"a deferred foreign key", DANGKY_WITH("REFERENCES known DEFERRABLE INITIALLY DEFERRED"),
     "!SQLITE_CONSTRAINT_FOREIGNKEY enroll: *"},
    {"a reused request id", "SELECT enroll('NONE', 'SV00', 'used')",
     "!SQLITE_CONSTRAINT enroll: *already used*"},
};

static const char bad_call[] = "SELECT enroll('LAST', 'BAD', 'used')";

/* The bad request asks for the last seat, which must be left for the next. */
static void bad_follower(int which) {
  Client *leader = client_start("SV01"), *before = client_start("SV02");
  Client *bad = client_start("BAD"), *after = client_start("SV03");
  RUN(leader, faults[which].set_up);
  take_lead(leader, NULL);
  queue_up(before, NULL);
  queue_up(bad, bad_call);
  queue_up(after, "SELECT enroll('LAST', 'SV03')");
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_ANSWER(before, "enrolled");
  EXPECT_ANSWER(bad, faults[which].error);
  EXPECT_ANSWER(after, "enrolled");
  EXPECT_SEATED(bad, "SV01 SV02 SV03");
}

static void bad_leader(int which) {
  Client *bad = client_start("BAD"), *follower = client_start("SV01");
  RUN(bad, faults[which].set_up);
  take_lead(bad, bad_call);
  queue_up(follower, "SELECT enroll('LAST', 'SV01')");
  resume(bad);
  EXPECT_ANSWER(bad, faults[which].error);
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_SEATED(bad, "SV01");
}

/* Together the two calls write no row, but one by one the first would fail. */
static void bad_seat_dropped_in_the_same_round(int which) {
  Client *leader = client_start("SV01"), *bad = client_start("BAD");
  Client *between = client_start("SV02"), *dropper = client_start("BAD");
  RUN(leader, faults[which].set_up);
  take_lead(leader, NULL);
  queue_up(bad, bad_call);
  queue_up(between, "SELECT enroll('LAST', 'SV02')");
  queue_up(dropper, "SELECT unenroll('LAST', 'BAD', 'another')");
  resume(leader);
  EXPECT_ANSWER(bad, faults[which].error);
  EXPECT_ANSWER(between, "enrolled");
  EXPECT_ANSWER(dropper, "not_enrolled");
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SEATED(leader, "SV01 SV02");
}

static const char *const vetoes[] = {VETO("ABORT, 'no'"), VETO("ROLLBACK, 'no'")};

/* BAD waits ahead of SV03, and is found out only when the seat is freed. */
static void bad_waiter(int which, bool shares_a_round) {
  Client *leader = client_start("SV01"), *dropper = client_start("SV02");
  RUN(leader, "SELECT enroll('LAST', 'SV02'); SELECT enroll_wait('LAST', 'BAD');"
              "SELECT enroll_wait('LAST', 'SV03')");
  RUN(leader, vetoes[which]);
  if (shares_a_round) take_lead(leader, NULL);
  queue_up(dropper, "SELECT unenroll('LAST', 'SV02')");
  if (shares_a_round) resume(leader);
  EXPECT_ANSWER(dropper, "dropped");
  if (shares_a_round) EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SQL(dropper, "SELECT sinh_vien FROM dangky WHERE lop = 'LAST'", "SV03");
}

static void bad_waiter_alone(int which) {
  bad_waiter(which, false);
}

static void bad_waiter_in_a_round(int which) {
  bad_waiter(which, true);
}

static void trigger_sees_every_call(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *taker = client_start("SV02");
  Client *dropper = client_start("SV02");
  RUN(leader, "CREATE TABLE refund(sinh_vien); CREATE TRIGGER refunds AFTER DELETE ON dangky"
              " BEGIN INSERT INTO refund VALUES(old.sinh_vien); END");
  take_lead(leader, NULL);
  queue_up(taker, NULL);
  queue_up(dropper, "SELECT unenroll('A', 'SV02', 'r2')");
  resume(leader);
  EXPECT_ANSWER(taker, "enrolled");
  EXPECT_ANSWER(dropper, "dropped");
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SQL(leader, "SELECT group_concat(sinh_vien) FROM refund", "SV02");
}

static int refuse_commit(void *unused) {
  (void)unused;
  return 1;
}

static void refuse_commits(Client *client) {
  sqlite3_commit_hook(client->handle, refuse_commit, NULL);
}

static int deny_seats(void *unused, int action, const char *table, const char *column,
                      const char *schema, const char *trigger) {
  (void)unused, (void)column, (void)schema, (void)trigger;
  return action == SQLITE_INSERT && strcmp(table, "dangky") == 0 ? SQLITE_DENY : SQLITE_OK;
}

static void refuse_seats(Client *client) {
  EXPECT(sqlite3_set_authorizer(client->handle, deny_seats, NULL) == SQLITE_OK);
}

static void fail_syncs(Client *client) {
  client->failing_syncs = 1000000;
}

static const struct {
  const char *name;
  Job *afflict;
  const char *error;
} afflictions[] = {
    {"commit hook refuses", refuse_commits, "!SQLITE_CONSTRAINT enroll: *"},
    {"authorizer refuses", refuse_seats, "!SQLITE_AUTH enroll: *"},
    {"disk fails", fail_syncs, "!SQLITE_IOERR enroll: *"},
};

static void leader_cannot_commit(int which) {
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  RUN(follower, "SELECT enroll('B', 'SV00')");
  send_job(leader, afflictions[which].afflict);
  answer_of(leader);
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  resume(leader);
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_ANSWER(leader, afflictions[which].error);
  EXPECT_SEATED(follower, "SV00 SV02");
}

static void sync_fails_after_the_commit(int unused) {
  (void)unused;
  static const char unsynced[] = "!SQLITE_IOERR enroll: the call was applied, but *synced*";
  Client *leader = client_start("SV01"), *follower = client_start("SV02");
  RUN(leader, "PRAGMA synchronous = NORMAL; SELECT enroll('B', 'SV00')");
  RUN(follower, "PRAGMA synchronous = NORMAL");
  leader->failing_syncs = 1;
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  resume(leader);
  EXPECT_ANSWER(leader, unsynced);
  EXPECT_ANSWER(follower, unsynced);
  EXPECT_SEATED(follower, "SV00 SV01 SV02");
}

void neighbour_stories(void) {
  for (int i = 0; i < LENGTH(faults); i++) {
    story(bad_follower, i, "%s fails only the follower who caused it", faults[i].name);
    story(bad_leader, i, "%s fails only the leader who caused it", faults[i].name);
    story(bad_seat_dropped_in_the_same_round, i, "%s is not hidden by a drop in the same round",
          faults[i].name);
  }
  story(sync_fails_after_the_commit, 0, "a sync that fails after the commit is told to everyone");
  for (int i = 0; i < LENGTH(vetoes); i++) {
    const char *how = i ? "RAISE(ROLLBACK)" : "RAISE(ABORT)";
    story(bad_waiter_alone, i, "a waiter rejected by %s does not fail a lone drop", how);
    story(bad_waiter_in_a_round, i, "a waiter rejected by %s does not fail a shared drop", how);
  }
  story(trigger_sees_every_call, 0, "a trigger sees a seat that is taken and dropped in one round");
  for (int i = 0; i < LENGTH(afflictions); i++)
    story(leader_cannot_commit, i, "a leader whose %s fails alone", afflictions[i].name);
}
