/* A call runs on its own connection whenever another's could give it a different result. */
#include "rush/stage.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const char temp_trigger[] = "CREATE TEMP TRIGGER veto BEFORE INSERT ON dangky"
                                   " BEGIN SELECT RAISE(ABORT, 'vetoed'); END";

/* The change is made after a first call, so that the connection has something to unlearn. */
static const struct {
  const char *name, *change, *call, *answer, *seated;
} outsiders[] = {
    {"a transaction", "BEGIN", "SELECT enroll('A', 'SV02')", "enrolled", "SV00 SV01"},
    {"a savepoint", "SAVEPOINT mine", "SELECT enroll('A', 'SV02')", "enrolled", "SV00 SV01"},
    {"a FROM", "SELECT 1", "SELECT enroll(ma, 'SV02') FROM lop WHERE ma = 'A'", "enrolled",
     "SV00 SV02 SV01"},
    {"a temp trigger", temp_trigger, "SELECT enroll('A', 'SV02')", "!*vetoed*", "SV00 SV01"},
    {"a fixed clock", "SELECT enroll_clock(1000)",
     "SELECT enroll('A', 'SV02'); SELECT at FROM enroll_log WHERE sinh_vien = 'SV02'", "1000",
     "SV00 SV02 SV01"},
    {"query_only", "PRAGMA query_only = ON", "SELECT enroll('A', 'SV02')", "!SQLITE_READONLY *",
     "SV00 SV01"},
    {"no busy timeout", "PRAGMA busy_timeout = 0", "SELECT enroll('A', 'SV02')", "enrolled",
     "SV00 SV02 SV01"},
};

/* The leader stands still throughout, so a call that queued would never be answered. */
static void takes_the_plain_path(int which) {
  Client *leader = client_start("SV01"), *outsider = client_start("outsider");
  RUN(outsider, "SELECT enroll('B', 'SV00')");
  RUN(outsider, outsiders[which].change);
  take_lead(leader, NULL);
  EXPECT_SQL(outsider, outsiders[which].call, outsiders[which].answer);
  EXPECT(outsider->passed[JOINED] == 1);
  client_close(outsider);
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SEATED(leader, outsiders[which].seated);
}

static void reopen_read_only(Client *client) {
  EXPECT(sqlite3_close(client->handle) == SQLITE_OK);
  client->handle = open_database(stage->database, SQLITE_OPEN_READONLY, "linked");
  execute(client, "PRAGMA busy_timeout = 1000000000; SELECT enroll('A', 'SV02')");
}

static void read_only(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *reader = client_start("reader");
  take_lead(leader, NULL);
  send_job(reader, reopen_read_only);
  EXPECT_ANSWER(reader, "!SQLITE_READONLY *");
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_SEATED(leader, "SV01");
}

/* Each of the three calls on its own connection, in the order of arrival. */
static void expect_turns(Client *first, Client *second, Client *third) {
  Client *clients[] = {first, second, third};
  for (int i = 0; i < LENGTH(clients); i++) clients[i]->passed[INSERTED] = 0;
  take_lead(first, NULL);
  queue_up(second, NULL);
  queue_up(third, NULL);
  resume(first);
  for (int i = 0; i < LENGTH(clients); i++) {
    EXPECT_ANSWER(clients[i], "enrolled");
    EXPECT(clients[i]->passed[INSERTED] == 1);
  }
}

static const char *const pragmas[] = {"synchronous = NORMAL",         "synchronous = OFF",
                                      "foreign_keys = OFF",           "recursive_triggers = ON",
                                      "case_sensitive_like = ON",     "fullfsync = ON",
                                      "ignore_check_constraints = ON"};

static void waits_its_turn(int which) {
  Client *first = client_start("SV01"), *odd = client_start("SV02"), *third = client_start("SV03");
  send_sql(odd, "SELECT enroll('B', 'SV00'); PRAGMA %s", pragmas[which]);
  EXPECT_ANSWER(odd, "-");
  expect_turns(first, odd, third);
  EXPECT_SEATED(first, "SV00 SV01 SV02 SV03");
}

static void move_to_hanoi(Client *client) {
  (void)client;
  EXPECT(setenv("TZ", "ICT-7", true) == 0);
  tzset();
}

/* A trigger or a DEFAULT may ask for 'localtime'. */
static void other_time_zone(int unused) {
  (void)unused;
  EXPECT(setenv("TZ", "UTC0", true) == 0);
  Client *first = client_start("SV01"), *odd = client_start("SV02"), *third = client_start("SV03");
  send_job(odd, move_to_hanoi);
  answer_of(odd);
  expect_turns(first, odd, third);
}

/* Another process may mean something else by the same name. */
static void custom_collation(int unused) {
  (void)unused;
  EXPECT(truncate(stage->database, 0) == 0);
  Client *first = client_start("SV01");
  RUN(first, "PRAGMA journal_mode = WAL; CREATE TABLE dangky(lop TEXT NOT NULL COLLATE NOCASE,"
             " sinh_vien TEXT NOT NULL COLLATE UNHYPHENATED, PRIMARY KEY(lop, sinh_vien));"
             "SELECT enroll_init(); SELECT enroll_config('rush', 1);"
             "INSERT INTO lop VALUES('A', 100)");
  Client *second = client_start("SV02");
  expect_turns(first, second, client_start("SV03"));
  EXPECT_SQL(first, "SELECT enroll('A', 'SV-02')", "already_enrolled");
}

static int give_up(void *client, int tries) {
  (void)tries;
  ((Client *)client)->passed[BUSY_HANDLER]++;
  return 0;
}

static void call_with_busy_handler(Client *client) {
  EXPECT(sqlite3_busy_handler(client->handle, give_up, client) == SQLITE_OK);
  execute(client, "SELECT enroll('A', 'SV02')");
}

static void own_busy_handler(int unused) {
  (void)unused;
  Client *writer = client_start("writer"), *caller = client_start("SV02");
  RUN(caller, "SELECT enroll('B', 'SV00')");
  RUN(writer, "BEGIN IMMEDIATE");
  send_job(caller, call_with_busy_handler);
  EXPECT_ANSWER(caller, "!SQLITE_BUSY *");
  int asked = caller->passed[BUSY_HANDLER];
  EXPECT_SQL(caller, "SELECT enroll('A', 'SV02')", "!SQLITE_BUSY *");
  EXPECT(asked > 0 && caller->passed[BUSY_HANDLER] > asked && caller->passed[JOINED] == 1);
}

static void laxer_leader(int unused) {
  (void)unused;
  Client *lax = client_start("SV01"), *careful = client_start("SV02");
  RUN(lax, "PRAGMA synchronous = OFF");
  take_lead(lax, NULL);
  queue_and_stop(careful, NULL);
  resume(lax);
  EXPECT_ANSWER(lax, "enrolled");
  EXPECT_SEATED(lax, "SV01");
  advance_to(careful, SYNCED, 1);
  resume(careful);
  EXPECT_ANSWER(careful, "enrolled");
  EXPECT(lax->passed[SYNCED] == 0);
}

static void own_foreign_keys(int unused) {
  (void)unused;
  Client *lax = client_start("SV01"), *strict = client_start("SV02");
  RUN(lax, "CREATE TABLE known(id TEXT PRIMARY KEY); CREATE TABLE bill(id REFERENCES known);"
           "CREATE TRIGGER bills AFTER INSERT ON dangky"
           " BEGIN INSERT INTO bill VALUES(new.sinh_vien); END; PRAGMA foreign_keys = OFF");
  take_lead(lax, NULL);
  queue_up(strict, NULL);
  resume(lax);
  EXPECT_ANSWER(strict, "!SQLITE_CONSTRAINT_FOREIGNKEY *");
  EXPECT_ANSWER(lax, "enrolled");
  EXPECT_SEATED(lax, "SV01");
}

static void too_long_for_a_slot(int unused) {
  (void)unused;
  Client *leader = client_start("SV01"), *wordy = client_start("SV02");
  RUN(leader,
      "INSERT INTO lop SELECT printf('%0250d', value), 1 FROM json_each('[1,2,3,4,5,6,7,8,9]')");
  take_lead(leader, NULL);
  queue_up(wordy, "SELECT enroll_all(printf(replace('[@,@,@,@,@,@,@,@,@]', '@', '\"%0250d\"'),"
                  " 1, 2, 3, 4, 5, 6, 7, 8, 9), 'SV02')");
  resume(leader);
  EXPECT_ANSWER(wordy, "enrolled");
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT(wordy->passed[INSERTED] == 9);
  EXPECT_SEATED(leader, "SV01 SV02 SV02 SV02 SV02 SV02 SV02 SV02 SV02 SV02");
}

/* Host functions that say who is calling, and a trigger that records it beside the student. */

static const char *const host_functions[] = {"who", "enrolled_by"};
static const char audit_sql[] =
    "CREATE TABLE audit(sinh_vien, caller); CREATE TRIGGER audits AFTER INSERT ON dangky"
    " BEGIN INSERT INTO audit VALUES(new.sinh_vien, %s()); END";

static void say_who(sqlite3_context *context, int argc, sqlite3_value **argv) {
  (void)argc, (void)argv;
  sqlite3_result_text(context, this_client->name, -1, SQLITE_STATIC);
}

static void register_functions(Client *client) {
  for (int i = 0; i < LENGTH(host_functions); i++) {
    EXPECT(sqlite3_create_function(client->handle, host_functions[i], 0, SQLITE_UTF8, NULL, say_who,
                                   NULL, NULL) == SQLITE_OK);
  }
}

static Client *as_host(Client *client) {
  send_job(client, register_functions);
  answer_of(client);
  return client;
}

static void host_function(int which) {
  Client *first = as_host(client_start("SV01")), *second = as_host(client_start("SV02"));
  send_sql(first, audit_sql, host_functions[which]);
  EXPECT_ANSWER(first, "-");
  expect_turns(first, second, as_host(client_start("SV03")));
  EXPECT_SQL(first, "SELECT group_concat(caller, ' ') FROM audit", "SV01 SV02 SV03");
}

static void say_who_by_operator(Client *client) {
  EXPECT(sqlite3_create_function(client->handle, "glob", 2, SQLITE_UTF8, NULL, say_who, NULL,
                                 NULL) == SQLITE_OK);
}

static const struct {
  const char *name, *select;
  bool shared;
} views[] = {
    {"a function of the host's", "SELECT who()", false},
    {"an operator that the host has replaced", "SELECT 'a' GLOB 'b'", false},
    {"a collation of the host's", "SELECT 'a' = 'b' COLLATE UNHYPHENATED", false},
    {"a pragma's table", "SELECT * FROM pragma_database_list", false},
    {"a table of the connection's own", "SELECT * FROM enroll_results", false},
    {"only words that look like those", "SELECT 'who()' AS regexp_note, 1 AS who", true},
};

static void view_uses(int which) {
  Client *clients[] = {client_start("SV01"), client_start("SV02")};
  for (int i = 0; i < LENGTH(clients); i++) {
    send_job(as_host(clients[i]), say_who_by_operator);
    answer_of(clients[i]);
  }
  send_sql(clients[0], "CREATE VIEW debtors AS %s", views[which].select);
  EXPECT_ANSWER(clients[0], "-");
  take_lead(clients[0], NULL);
  queue_up(clients[1], NULL);
  resume(clients[0]);
  for (int i = 0; i < LENGTH(clients); i++) EXPECT_ANSWER(clients[i], "enrolled");
  EXPECT(clients[1]->passed[INSERTED] == !views[which].shared);
}

static void host_function_registered_late(int unused) {
  (void)unused;
  Client *clients[] = {client_start("SV01"), client_start("SV02"), client_start("SV03")};
  send_sql(clients[0], audit_sql, "who");
  EXPECT_ANSWER(clients[0], "-");
  for (int i = 0; i < LENGTH(clients); i++) {
    EXPECT_SQL(clients[i], "SELECT enroll('B', 'SV00')", "!*no such function: who*");
    as_host(clients[i]);
  }
  expect_turns(clients[0], clients[1], clients[2]);
}

static void trigger_created_meanwhile(int unused) {
  (void)unused;
  Client *leader = as_host(client_start("SV01")), *follower = as_host(client_start("SV02"));
  Client *admin = client_start("admin");
  take_lead(leader, NULL);
  queue_up(follower, NULL);
  send_sql(admin, audit_sql, "who");
  EXPECT_ANSWER(admin, "-");
  resume(leader);
  EXPECT_ANSWER(leader, "enrolled");
  EXPECT_ANSWER(follower, "enrolled");
  EXPECT_SQL(admin, "SELECT group_concat(caller, ' ') FROM audit", "SV01 SV02");
}

void difference_stories(void) {
  for (int i = 0; i < LENGTH(outsiders); i++)
    story(takes_the_plain_path, i, "a call with %s takes the plain path", outsiders[i].name);
  story(read_only, 0, "a read-only connection cannot have another write for it");
  for (int i = 0; i < LENGTH(pragmas); i++)
    story(waits_its_turn, i, "a call with %s keeps its turn and its connection", pragmas[i]);
  story(other_time_zone, 0, "a call from another time zone keeps its turn and its connection");
  story(custom_collation, 0, "ids with a custom collation keep their turn and their connection");
  story(own_busy_handler, 0, "a busy handler of the host's is asked, and kept");
  story(laxer_leader, 0, "a leader that does not sync leaves a FULL caller to sync its own");
  story(own_foreign_keys, 0, "a leader without foreign keys does not waive a caller's");
  story(too_long_for_a_slot, 0, "a request too long for a slot runs on its own connection");
  for (int i = 0; i < LENGTH(host_functions); i++)
    story(host_function, i, "the host's %s() in a trigger sees each caller", host_functions[i]);
  for (int i = 0; i < LENGTH(views); i++)
    story(view_uses, i, "calls %s a commit beside a view that uses %s",
          views[i].shared ? "share" : "do not share", views[i].name);
  story(host_function_registered_late, 0, "a host function registered late sees each caller");
  story(trigger_created_meanwhile, 0, "a trigger created while calls wait sees each caller");
}
