/*
** Builds a seed's world and steps it: who acts next, in which transaction, at what time. Each seed
** leaves out some operations and favours others, which reaches states that an even mix does not.
*/
#include "world.h"

#include <stddef.h>

#include "support/support.h"

/* SplitMix64. */
int draw(World *world, int bound) {
  uint64_t bits = world->dice += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (int)((bits ^ bits >> 31) % (uint64_t)bound);
}

bool one_in(World *world, int odds) {
  return draw(world, odds) == 0;
}

int draw_class(World *world) {
  return draw(world, world->classes.in_play);
}

int draw_existing_class(World *world) {
  int lop = draw_class(world);
  return world->model->classes[lop].exists ? lop : NONE;
}

int draw_student(World *world) {
  bool anyone = world->model->students == CROWD && one_in(world, 3);
  return draw(world, anyone ? CROWD : world->students.in_play);
}

void use_connection(World *world, int on) {
  world->script.on = on;
  if (on == world->reader)
    world->model = &world->snapshot;
  else
    world->model = world->writer == NONE || on == world->writer ? &world->latest : &world->saved[0];
  world->model->now = world->clocks[on];
  world->model->actor = world->actors[on];
}

/* What SQLite, and so the extension, takes for the real time. */
static int real_time;

static int read_real_time(sqlite3_vfs *vfs, sqlite3_int64 *julian_milliseconds) {
  (void)vfs;
  *julian_milliseconds = (210866760000 + real_time) * 1000;
  return SQLITE_OK;
}

static void take_over_real_time(void) {
  static sqlite3_vfs vfs;
  if (vfs.zName) return;
  vfs = *(sqlite3_vfs *)allocated(sqlite3_vfs_find(NULL));
  vfs.zName = "simulated-time";
  vfs.xCurrentTimeInt64 = read_real_time;
  if (sqlite3_vfs_register(&vfs, 1) != SQLITE_OK) bail_out("cannot register the VFS");
}

/* The .slt runner cannot set the real time, so the replay of a rush seed fixes the clock. */
void set_clock(World *world, int on, int time) {
  const char *sql = format("SELECT enroll_clock(%s)", typed_time(world, time));
  int client = world->script.on;
  world->script.on = on;
  world->clocks[on] = real_time = time;
  if (world->rush)
    script_note(&world->script, sql);
  else
    expect_value(&world->script, sql, format("%d", time));
  use_connection(world, client);
}

/* Mostly forward and for everyone; sometimes back, by a day, or for one connection alone. */
static void jump_clock(World *world) {
  int minutes = one_in(world, 12) ? -draw(world, 10) : one_in(world, 60) ? 24 * 60 : draw(world, 4);
  int time = (world->model->now / MINUTE + minutes) * MINUTE - one_in(world, 8);
  expect_value(&world->script, "SELECT enroll_clock()", format("%d", world->model->now));
  int client = world->script.on;
  bool alone = !world->rush && one_in(world, 10);
  EACH (on, CLIENTS)
    if (on == client || !alone) set_clock(world, on, time);
}

static void begin(World *world) {
  static const char *const openings[] = {"BEGIN IMMEDIATE", "BEGIN", "SAVEPOINT outermost"};
  int opening = draw(world, COUNT_OF(openings));
  expect_ok(&world->script, openings[opening]);
  world->writer = world->script.on;
  world->locked = opening == 0;
  world->saved[0] = world->latest;
}

static void end(World *world, bool commit) {
  expect_ok(&world->script, commit ? "COMMIT" : "ROLLBACK");
  if (!commit) world->latest = world->saved[0];
  world->writer = NONE;
  world->locked = false;
  world->depth = 0;
}

static void step_transaction(World *world) {
  if (world->writer == NONE) {
    begin(world);
  } else if (world->depth < SAVEPOINTS && one_in(world, 3)) {
    world->saved[++world->depth] = world->latest;
    expect_ok(&world->script, format("SAVEPOINT point%d", world->depth));
  } else if (world->depth > 0 && !one_in(world, 3)) {
    int point = 1 + draw(world, world->depth);
    bool release = one_in(world, 3);
    expect_ok(&world->script, format("%s point%d", release ? "RELEASE" : "ROLLBACK TO", point));
    if (!release) world->latest = world->saved[point];
    world->depth = point - release;
  } else {
    end(world, !one_in(world, 3));
  }
  use_connection(world, world->script.on);
}

/* Opens or closes a read transaction, which goes on seeing the moment it began. */
static void step_snapshot(World *world) {
  int on = world->script.on;
  if (on == world->reader) {
    expect_ok(&world->script, "COMMIT");
    world->reader = NONE;
  } else if (world->wal && world->reader == NONE && on != world->writer) {
    expect_ok(&world->script, "BEGIN; SELECT count(*) FROM @classes");
    world->snapshot = *world->model;
    world->reader = on;
  }
  use_connection(world, on);
}

static void vacuum(World *world) {
  if (world->writer == NONE) expect_ok(&world->script, "VACUUM");
}

typedef enum { READS, WRITES } Access;

static const struct {
  void (*run)(World *);
  Access access;
  int weight;
} operations[] = {
    {seat_call, WRITES, 1200},
    {resend_request, WRITES, 80},
    {bad_call, WRITES, 10},
    {run_batch, WRITES, 24},
    {take_courses, WRITES, 15},
    {ask_options, WRITES, 8},
    {run_crowd, WRITES, 30},
    {jam_queue, WRITES, 3},
    {change_capacity, WRITES, 70},
    {change_rule, WRITES, 150},
    {configure, WRITES, 16},
    {remove_class, WRITES, 8},
    {cancel_class, WRITES, 6},
    {merge_classes, WRITES, 12},
    {rename_class, WRITES, 12},
    {bar_student, WRITES, 60},
    {change_actor, READS, 20},
    {sweep, WRITES, 14},
    {repair, WRITES, 10},
    {prune, WRITES, 14},
    {initialise, WRITES, 2},
    {enroll_by_hand, WRITES, 30},
    {drop_by_hand, WRITES, 50},
    {move_by_hand, WRITES, 30},
    {transfer_by_hand, WRITES, 15},
    {edit_count_by_hand, WRITES, 6},
    {change_schema, WRITES, 1},
    {vacuum, WRITES, 1},
    {step_transaction, WRITES, 150},
    {step_snapshot, READS, 20},
    {jump_clock, READS, 90},
    {blocked_call, READS, 40},
    {ask_can, READS, 120},
    {ask_constants, READS, 4},
    {compare_audit, READS, 6},
};
_Static_assert(COUNT_OF(operations) <= OPERATIONS_MAX, "World.weights is too short");

static void draw_character(World *world, int seed) {
  static const int emphasis[] = {0, 1, 1, 1, 2}, periods[] = {1, 4, 16, 16, 32, 64, 64, 256};
  world->never_initialised = seed % 8 == 3;
  world->rush = seed % 8 == 5;
  world->own_names = !world->never_initialised && seed % 3 == 0;
  world->latest.students = seed % 23 == 2 ? CROWD : STUDENTS;
  world->wal = world->rush || !one_in(world, 6);
  world->foreign_keys = draw(world, 2);
  world->recursive_triggers = one_in(world, 4);
  world->compare_period = ONE_OF(world, periods);
  bool has_rules = !one_in(world, 6);
  EACH (table, RULE_TABLES)
    if (has_rules && draw(world, 12) < (table == SECTION ? 11 : table < BLOCK ? 8 : 5))
      world->rule_tables |= ONLY(table);
  if (HAS(world->rule_tables, POOL)) world->rule_tables |= ONLY(POOLED);
  EACH (index, COUNT_OF(operations))
    world->weights[index] = operations[index].weight * (index ? ONE_OF(world, emphasis) : 1);
}

/* Rush mode queues only the connections that have a busy timeout. */
static void set_up_connections(World *world) {
  expect_ok(&world->script, format("PRAGMA synchronous = OFF; PRAGMA journal_mode = %s",
                                   world->wal ? "WAL" : "DELETE"));
  const char *settings = format("PRAGMA synchronous = OFF; PRAGMA foreign_keys = %d;\n"
                                "PRAGMA recursive_triggers = %d; PRAGMA busy_timeout = %d",
                                world->foreign_keys, world->recursive_triggers, world->rush);
  EACH (on, CONNECTIONS) {
    world->script.on = on;
    expect_ok(&world->script, settings);
  }
  use_connection(world, 0);
  EACH (on, CLIENTS) set_clock(world, on, START_TIME);
}

static void run_compared(World *world, void (*operation)(World *), int times) {
  EACH (time, times) {
    if (world->script.on != world->reader) notice_returned_seats(world);
    operation(world);
    /* A row that should not be in the log is still there at the next comparison. */
    if (world->model->event_count > 0) compare_log(world);
  }
}

void world_open(World *world, const char *library, int seed, Tally *tally) {
  *world = (World){.tally = tally, .dice = (uint64_t)seed, .writer = NONE, .reader = NONE};
  world->latest.max_credits = world->latest.min_credits = NONE;
  EACH (on, CLIENTS) world->actors[on] = NONE;
  take_over_real_time();
  script_open(&world->script, library);
  draw_character(world, seed);
  set_up_connections(world);
  create_tables(world);
  run_compared(world, change_capacity, 2 * world->classes.in_play);
  run_compared(world, seat_call, draw(world, 20));
  /* The other seeds meet enroll_init() in mid-run, perhaps in a transaction that rolls back. */
  if (world->rush || !one_in(world, 8)) initialise(world);
  if (world->rush) expect_value(&world->script, "SELECT enroll_config('rush', 1)", "1");
  run_compared(world, jam_queue, 2);
  run_compared(world, change_rule, 50);
}

static int draw_operation(World *world) {
  int total = 0, index = 0;
  EACH (other, COUNT_OF(operations)) total += world->weights[other];
  for (int mark = draw(world, total); mark >= world->weights[index]; index++)
    mark -= world->weights[index];
  return index;
}

/* Connections act in runs, since one that has seen no other write trusts its caches most. */
static int draw_connection(World *world, Access access) {
  if (access == WRITES && world->writer != NONE) return world->writer;
  int on = access == READS || one_in(world, 6) ? draw(world, CLIENTS) : world->script.on;
  return access == WRITES && on == world->reader ? (on + 1) % CLIENTS : on;
}

void world_step(World *world) {
  if (world->script.mismatch) return;
  release_text();
  int index = draw_operation(world);
  use_connection(world, draw_connection(world, operations[index].access));
  run_compared(world, operations[index].run, 1);
  if (one_in(world, world->compare_period)) compare_state(world);
}

/* Ends every transaction and checks what is left. */
void world_finish(World *world) {
  if (world->reader != NONE) {
    use_connection(world, world->reader);
    step_snapshot(world);
  }
  if (world->writer != NONE) {
    use_connection(world, world->writer);
    end(world, true);
  }
  use_connection(world, 0);
  compare_state(world);
  compare_audit(world);
  expect_value(&world->script, "PRAGMA integrity_check", "ok");
}
