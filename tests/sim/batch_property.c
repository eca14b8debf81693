/*
** A batch equals one enroll() for each of its rows. Starting from whatever a simulated world has
** come to, one connection makes the calls and rolls back; another then runs the batch and must
** leave the same rows. The model plays no part, so users' triggers may do as they please and there
** may be thousands of students.
*/
#include "world.h"

#include <string.h>

#include "support/support.h"

enum { ROUNDS = 3, SMALL_ROWS = 150, LARGE_ROWS = 20000, CALLER = 0, BATCHER = 1 };

/* An INTEGER PRIMARY KEY is the rowid, which a batch may give a promoted waiter out of turn. */
static const char own_columns[] = "SELECT * FROM @roster ORDER BY @class, @student";

/* Everything that a user can read. */
static const struct {
  const char *sql;
  bool needs_ledger;
} views[] = {
    {"SELECT * FROM @classes ORDER BY @code", false},
    {"SELECT quote(@class), quote(@student) FROM @roster ORDER BY @class, @student", false},
    {own_columns, false},
    {"SELECT * FROM seats ORDER BY lop", false},
    {"SELECT * FROM witness ORDER BY rowid", false},
    {"SELECT enroll_check()", false},
    {"SELECT * FROM enroll_holds ORDER BY lop, sinh_vien", true},
    {"SELECT * FROM enroll_waitlist ORDER BY lop, position", true},
    {"SELECT * FROM enroll_log ORDER BY id", true},
    {"SELECT * FROM enroll_request ORDER BY request_id", true},
};

/* In these %s is a class. */
static const struct {
  const char *sql;
  bool needs_ledger;
} triggers[] = {
    {"AFTER INSERT ON @roster BEGIN INSERT INTO witness\n"
     "  SELECT @code, new.@student, @left FROM @classes AS own WHERE @code = new.@class; END",
     false},
    {"AFTER UPDATE ON @classes BEGIN\n"
     "  INSERT INTO witness VALUES (new.@code, old.@left, new.@left); END",
     false},
    {"AFTER INSERT ON @roster BEGIN UPDATE @classes SET @left = @left - 1\n"
     "  WHERE @code = %s AND @code <> new.@class AND @left > 0; END",
     false},
    {"BEFORE INSERT ON @roster WHEN (SELECT count(*) FROM @roster WHERE @class = %s) = 7 BEGIN\n"
     "  SELECT RAISE(ABORT, 'the room has seven chairs'); END",
     false},
    {"AFTER INSERT ON enroll_log BEGIN INSERT INTO witness\n"
     "  SELECT @code, new.event, @left FROM @classes AS own WHERE @code = new.lop; END",
     true},
    {"AFTER INSERT ON @roster WHEN new.@class = %s BEGIN\n"
     "  INSERT INTO enroll_record VALUES (new.@student, 'MI1', 1), (new.@student, 'MI2', 1); END",
     true},
};

typedef struct {
  int length;
  int students;
  bool with_requests;
} Shape;

/* What the calls came to. */
typedef struct {
  bool refused_by_trigger; /* then the batch must fail and leave nothing */
  int counts[OUTCOMES];
  const char *results;
  const char *views[COUNT_OF(views)];
} Expectation;

static void add_trigger(World *world) {
  int which = draw(world, COUNT_OF(triggers));
  if (triggers[which].needs_ledger && !world->model->initialised) return;
  const char *body =
      format(triggers[which].sql, format("%Q", name_of(&world->classes, draw_class(world))));
  bool temporary = one_in(world, 4);
  EACH (on, temporary ? CLIENTS : 1) {
    use_connection(world, on);
    expect_ok(&world->script,
              format("CREATE %sTRIGGER users_own %s", temporary ? "TEMP " : "", body));
  }
}

/* Adds seats to some classes, so that most sell out during the batch and some never do. */
static void add_seats(World *world, const Shape *shape) {
  EACH (lop, world->classes.in_play)
    if (!one_in(world, 4))
      expect_ok(&world->script,
                format("UPDATE seats SET capacity = capacity + %d WHERE lop = %Q",
                       draw(world, shape->students), name_of(&world->classes, lop)));
}

static void add_cohorts(World *world, const Shape *shape) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendall(sql, "REPLACE INTO enroll_student(sinh_vien, cohort) VALUES ");
  for (int student = STUDENTS; student < shape->students; student += 2)
    sqlite3_str_appendf(sql, "%s(%Q, %Q)", student > STUDENTS ? ",\n" : "",
                        name_of(&world->students, student), ONE_OF(world, cohort_names));
  expect_ok(&world->script, finish_text(sql));
}

/* A request id mostly follows from its call, so a repeated row is a replay; the rest collide. */
static const char *draw_row(World *world, const Shape *shape) {
  int lop = one_in(world, 50) ? CLASSES - 1 : draw_class(world);
  int student = one_in(world, 8) ? draw_student(world) : draw(world, shape->students);
  const char *request = "NULL";
  if (shape->with_requests && draw(world, 2))
    request = one_in(world, 10) ? format("%Q", request_name(draw(world, REQUESTS)))
                                : format("'%d/%d'", lop, student);
  const char *values[] = {typed_id(world, &world->classes, lop),
                          typed_id(world, &world->students, student), request};
  if (one_in(world, 40)) values[draw(world, shape->with_requests ? 3 : 2)] = draw_bad_id(world);
  return format("%s, %s, %s", values[0], values[1], values[2]);
}

static Outcome outcome_of(Result result) {
  EACH (outcome, INVALID)
    if (strcmp(result.text, format("%s\n", outcome_words[outcome])) == 0) return outcome;
  return INVALID;
}

/* The model stands as it did before the first batch, and a batch here queues nobody. */
static bool had_waiters(const World *world) {
  EACH (lop, CLASSES)
    if (count_in(world->model, lop, waits_of)) return true;
  return false;
}

static void read_views(World *world, Expectation *expectation) {
  EACH (view, COUNT_OF(views))
    if ((world->model->initialised || !views[view].needs_ledger) &&
        (views[view].sql != own_columns || !had_waiters(world)))
      expectation->views[view] = script_peek(&world->script, views[view].sql).text;
}

static void run_aside(World *world, const char *sql) {
  Result result = script_peek(&world->script, sql);
  if (result.code != SQLITE_OK) bail_out("%s: %s", sql, result.text);
}

/* Draws the rows, calls enroll() on each and rolls back. Returns the SQL that stores them. */
static const char *call_one_by_one(World *world, const Shape *shape, Expectation *expectation) {
  sqlite3_str *insert = sqlite3_str_new(NULL), *results = sqlite3_str_new(NULL);
  sqlite3_str_appendall(insert, "DELETE FROM requests; INSERT INTO requests VALUES");
  run_aside(world, "BEGIN IMMEDIATE");
  EACH (index, shape->length) {
    const char *row = draw_row(world, shape);
    Result result = script_peek(&world->script, format("SELECT enroll(%s)", row));
    Outcome outcome = outcome_of(result);
    expectation->refused_by_trigger |= result.code == SQLITE_CONSTRAINT_TRIGGER;
    expectation->counts[outcome]++;
    world->tally->outcomes[outcome]++;
    sqlite3_str_appendf(insert, "%s\n(%s)", index ? "," : "", row);
    sqlite3_str_appendf(results, "%d %s\n", index + 1, outcome_words[outcome]);
  }
  expectation->results = finish_text(results);
  read_views(world, expectation);
  run_aside(world, "ROLLBACK");
  if (expectation->refused_by_trigger) read_views(world, expectation);
  return finish_text(insert);
}

static void check_batch(World *world, const Shape *shape) {
  Script *script = &world->script;
  Expectation expectation = {0};
  use_connection(world, CALLER);
  const char *insert = call_one_by_one(world, shape, &expectation);
  use_connection(world, BATCHER);
  expect_ok(script, insert);

  bool in_transaction = one_in(world, 3);
  const char *sql = counts_sql(format("SELECT lop, sinh_vien%s FROM requests ORDER BY rowid",
                                      shape->with_requests ? ", request_id" : ""),
                               ENROLL);
  if (in_transaction) expect_ok(script, "BEGIN");
  if (expectation.refused_by_trigger)
    expect_error(script, sql, "SQLITE_CONSTRAINT_TRIGGER");
  else
    expect_rows(script, sql, counts_rows(expectation.counts));
  if (in_transaction) expect_ok(script, "COMMIT");

  expect_rows(script, "SELECT n, outcome FROM enroll_results",
              expectation.refused_by_trigger ? "" : expectation.results);
  EACH (view, COUNT_OF(views))
    if (expectation.views[view]) expect_rows(script, views[view].sql, expectation.views[view]);
}

long check_batches(World *world, bool large) {
  long rows = 0;
  expect_ok(&world->script, "CREATE TABLE requests(lop, sinh_vien, request_id);\n"
                            "CREATE TABLE witness(lop, what, con_lai)");
  /* The students drawn here are no members. */
  expect_ok(&world->script, "DROP TRIGGER IF EXISTS members_only");
  EACH (on, CLIENTS) {
    use_connection(world, on);
    expect_ok(&world->script, "SELECT enroll_actor('the office')");
    if (world->model->bar >= BY_KEY) expect_ok(&world->script, "PRAGMA foreign_keys = OFF");
  }
  if (one_in(world, 3)) add_trigger(world);
  for (int round = 0; round < ROUNDS && !world->script.mismatch; round++) {
    /* The large batch comes second: it finds a roster, and leaves one for the last. */
    Shape shape = {.length = 1 + draw(world, SMALL_ROWS)};
    if (large && round == 1) shape.length += LARGE_ROWS + draw(world, LARGE_ROWS / 2);
    shape.students = STUDENTS + 1 + draw(world, 1 + shape.length / 4);
    shape.with_requests = world->model->initialised && draw(world, 2);
    if (round > 0 || draw(world, 2)) add_seats(world, &shape);
    if (world->model->initialised && HAS(world->rule_tables, STUDENT)) add_cohorts(world, &shape);
    int time = world->clocks[CALLER] + MINUTE * draw(world, 4);
    EACH (on, CLIENTS) set_clock(world, on, time);
    if (!world->script.mismatch) check_batch(world, &shape);
    rows += shape.length;
  }
  return rows;
}
