/*
** What students do: calls that change seats, resent, blocked or malformed, and batches of them.
*/
#include "world.h"

#include <stddef.h>

enum { BATCH_ROWS = 24 };

static const char *const function_names[FUNCTIONS] = {"enroll",     "unenroll",      "enroll_swap",
                                                      "enroll_all", "enroll_change", "enroll_hold",
                                                      "enroll_wait"};

/* Mostly one of `likely`, since a class drawn blindly is seldom one the student has. */
static int draw_class_from(World *world, Set likely) {
  if (!likely || one_in(world, 6)) return draw_class(world);
  for (;;) {
    int lop = draw(world, CLASSES);
    if (HAS(likely, lop)) return lop;
  }
}

static List draw_list(World *world, int count, Set likely) {
  List list = {.count = count};
  EACH (index, count) list.classes[index] = draw_class_from(world, likely);
  return list;
}

/* Mostly an unused id: resend_request() makes the repeats. */
static int draw_request(World *world) {
  if (!one_in(world, world->model->initialised ? 4 : 50)) return NONE;
  int request = draw(world, REQUESTS);
  return !world->model->requests[request].used || one_in(world, 8) ? request : NONE;
}

static Call draw_call(World *world, Function function) {
  const Model *model = world->model;
  Call call = {.function = function, .student = draw_student(world)};
  Set holds = holds_of(model, call.student);
  Set own = seats_of(model, call.student) | holds | waits_of(model, call.student);
  int drops = function == UNENROLL || function == SWAP, adds = function != UNENROLL;
  if (function == CHANGE) drops = draw(world, LIST_LENGTH + 1);
  if (function == CHANGE) adds = draw(world, LIST_LENGTH);
  if (function == ALL) adds = 1 + draw(world, LIST_LENGTH);
  call.drops = draw_list(world, drops, own);
  call.adds = draw_list(world, adds, one_in(world, 4) ? holds : 0);
  if (function == HOLD) call.seconds = MINUTE * (1 + draw(world, 10));
  call.request = draw_request(world);
  return call;
}

static Call draw_any_call(World *world) {
  static const Function mix[] = {ENROLL, ENROLL, UNENROLL, UNENROLL, UNENROLL, SWAP,
                                 ALL,    CHANGE, HOLD,     WAIT,     WAIT,     WAIT};
  return draw_call(world, ONE_OF(world, mix));
}

static const char *list_sql(World *world, const List *list, bool as_json) {
  const char *sql = "";
  EACH (index, list->count)
    sql = format("%s%s%s", sql, index ? ", " : "", typed_class(world, list->classes[index]));
  return as_json ? format("json_array(%s), ", sql) : format("%s%s", sql, list->count ? ", " : "");
}

static const char *call_sql(World *world, const Call *call) {
  const char *drops = list_sql(world, &call->drops, call->function == CHANGE);
  const char *adds =
      list_sql(world, &call->adds, call->function == CHANGE || call->function == ALL);
  const char *rest = typed_id(world, &world->students, call->student);
  if (call->function == HOLD) rest = format("%s, %d", rest, call->seconds);
  if (call->request != NONE || one_in(world, 10))
    rest = format("%s, %Q", rest, request_name(call->request));
  return format("SELECT %s(%s%s%s)", function_names[call->function], drops, adds, rest);
}

static void send(World *world, const Call *call) {
  const char *sql = call_sql(world, call);
  Answer answer = model_call(world->model, call);
  if (answer.outcome == INVALID) {
    expect_error(&world->script, sql, function_names[call->function]);
  } else {
    expect_value(&world->script, sql, outcome_words[answer.outcome]);
    world->tally->outcomes[answer.outcome]++;
    world->tally->replays += answer.replayed;
    world->tally->base_calls += !world->model->initialised;
    world->tally->rush_calls += world->rush && world->writer == NONE;
  }
  compare_detail(world, &answer);
}

void seat_call(World *world) {
  Call call = draw_any_call(world);
  send(world, &call);
}

/* Sends a stored request again, now and then with one thing altered. */
void resend_request(World *world) {
  const Request *first = &world->model->requests[draw(world, REQUESTS)];
  if (!first->used) {
    seat_call(world);
    return;
  }
  Call call = first->call;
  if (one_in(world, 12)) call.student = draw_student(world);
  if (one_in(world, 12) && call.function == HOLD) call.seconds++;
  if (one_in(world, 12) && call.adds.count == 1) call.adds.classes[0] = draw_class(world);
  send(world, &call);
}

/* A call that has something to write, while another connection holds the lock, is busy. */
void blocked_call(World *world) {
  if (!world->locked || world->script.on == world->writer) return;
  Call call = draw_any_call(world);
  Model future = *world->model;
  Answer answer = model_call(&future, &call);
  if (future.event_count == 0 && (answer.outcome != ENROLLED || answer.replayed)) return;
  expect_error(&world->script, call_sql(world, &call), "SQLITE_BUSY");
  compare_detail(world, &(Answer){.outcome = INVALID});
  world->tally->busy++;
}

void bad_call(World *world) {
  static const char *const calls[] = {"SELECT enroll(%s, %s)", "SELECT unenroll(%s, %s)",
                                      "SELECT enroll_can(%s, %s)", "SELECT enroll_wait(%s, %s)",
                                      "SELECT enroll_hold(%s, %s, 60)"};
  bool bad_class = draw(world, 2);
  const char *lop = bad_class ? draw_bad_id(world) : typed_class(world, draw_class(world));
  const char *student = bad_class ? "'SV0'" : draw_bad_id(world);
  expect_error(&world->script, format(ONE_OF(world, calls), lop, student), "enroll");
  compare_detail(world, &(Answer){.outcome = INVALID});
}

void ask_can(World *world) {
  Call call = draw_call(world, ENROLL);
  call.request = NONE;
  Model future = *world->model;
  Answer answer = model_call(&future, &call);
  const char *lop = typed_class(world, call.adds.classes[0]);
  expect_value(
      &world->script,
      format("SELECT enroll_can(%s, %s)", lop, typed_id(world, &world->students, call.student)),
      outcome_words[answer.outcome]);
  compare_detail(world, &answer);
}

/* The reference does not order the keys of a batch's answer. */
const char *counts_sql(const char *query) {
  const char *paths = "";
  EACH (outcome, OUTCOMES) paths = format("%s, '$.%s'", paths, outcome_words[outcome]);
  return format("SELECT json_extract(enroll_batch(%Q)%s)", query, paths);
}

const char *counts_rows(const int counts[OUTCOMES]) {
  const char *row = "";
  EACH (outcome, OUTCOMES)
    row = format("%s%c%s", row, outcome ? ',' : '[',
                 counts[outcome] ? format("%d", counts[outcome]) : "null");
  return format("%s]\n", row);
}

/* Draws one row of a batch, gives it to the model, and returns it as SQL. */
static const char *batch_row(World *world, bool with_requests, Outcome *outcome, const char **ids) {
  Call call = draw_call(world, ENROLL);
  const Request *first = &world->model->requests[draw(world, REQUESTS)];
  if (first->used && first->call.function == ENROLL) call = first->call;
  if (!with_requests) call.request = NONE;
  bool bad = one_in(world, 20);
  const char *lop = typed_class(world, call.adds.classes[0]);
  const char *student = bad ? draw_bad_id(world) : typed_id(world, &world->students, call.student);
  *outcome = bad ? INVALID : model_call(world->model, &call).outcome;
  *ids = *outcome == INVALID ? "NULL"
                             : format("%s/%s", name_of(&world->classes, call.adds.classes[0]),
                                      name_of(&world->students, call.student));
  return format("(%s, %s%s)", lop, student,
                with_requests ? format(", %Q", request_name(call.request)) : "");
}

void run_batch(World *world) {
  bool with_requests = world->model->initialised && draw(world, 2);
  int counts[OUTCOMES] = {0}, length = 1 + draw(world, BATCH_ROWS);
  const char *query = "VALUES", *results = "";
  EACH (index, length) {
    Outcome outcome;
    const char *ids;
    query =
        format("%s%s %s", query, index ? "," : "", batch_row(world, with_requests, &outcome, &ids));
    results = format("%s%d %s %s\n", results, index + 1, outcome_words[outcome], ids);
    counts[outcome]++;
    world->tally->outcomes[outcome]++;
  }
  expect_rows(&world->script, counts_sql(query), counts_rows(counts));
  expect_rows(
      &world->script,
      format(
          "SELECT n, outcome, iif(outcome = 'invalid', NULL, (%s) || '/' || (%s)) FROM enroll_results",
          format(world->classes.type->normal, "lop"),
          format(world->students.type->normal, "sinh_vien")),
      results);
}
