/*
** What students do: calls that change seats, resent, blocked or malformed, and batches of them.
*/
#include "world.h"

#include <stddef.h>

enum { BATCH_ROWS = 24 };

static const char *const function_names[FUNCTIONS] = {
    "enroll",        "unenroll",    "enroll_swap", "enroll_all",
    "enroll_change", "enroll_hold", "enroll_wait", "enroll_override"};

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

static bool takes_two_lists(Function function) {
  return function == CHANGE || function == OVERRIDE;
}

Call draw_call(World *world, Function function) {
  const Model *model = world->model;
  Call call = {.function = function, .student = draw_student(world)};
  Set holds = holds_of(model, call.student);
  Set own = seats_of(model, call.student) | holds | waits_of(model, call.student);
  int drops = function == UNENROLL || function == SWAP, adds = function != UNENROLL;
  if (takes_two_lists(function)) drops = draw(world, LIST_LENGTH + 1);
  if (takes_two_lists(function)) adds = draw(world, LIST_LENGTH);
  if (function == ALL) adds = 1 + draw(world, LIST_LENGTH);
  call.drops = draw_list(world, drops, own);
  call.adds = draw_list(world, adds, one_in(world, 4) ? holds : 0);
  if (function == HOLD) call.seconds = MINUTE * (1 + draw(world, 10));
  for (Outcome word = BLOCKED; function == OVERRIDE && word <= RESERVED; word++)
    if (one_in(world, 3)) call.waived |= ONLY(word);
  call.request = draw_request(world);
  return call;
}

Function draw_function(World *world) {
  static const Function mix[] = {ENROLL, ENROLL, UNENROLL, UNENROLL, UNENROLL, SWAP,    ALL,
                                 CHANGE, HOLD,   WAIT,     WAIT,     WAIT,     OVERRIDE};
  return ONE_OF(world, mix);
}

static const char *list_sql(World *world, const List *list, bool as_json) {
  const char *sql = "";
  EACH (index, list->count)
    sql = format("%s%s%s", sql, index ? ", " : "", typed_class(world, list->classes[index]));
  return as_json ? format("json_array(%s), ", sql) : format("%s%s", sql, list->count ? ", " : "");
}

/* All but the request id. */
static const char *arguments_sql(World *world, const Call *call, const char *student) {
  bool lists = takes_two_lists(call->function);
  const char *drops = list_sql(world, &call->drops, lists);
  const char *adds = list_sql(world, &call->adds, lists || call->function == ALL);
  const char *sql = format("%s%s%s", drops, adds, student), *words = "";
  EACH (word, OUTCOMES)
    if (HAS(call->waived, word))
      words = format("%s%s%Q", words, *words ? ", " : "", outcome_words[word]);
  if (call->function == OVERRIDE)
    return format("%s, json_array(%s), 'the dean''s word'", sql, words);
  return call->function == HOLD ? format("%s, %d", sql, call->seconds) : sql;
}

static const char *call_sql(World *world, const Call *call) {
  const char *sql = arguments_sql(world, call, typed_id(world, &world->students, call->student));
  if (call->request != NONE || one_in(world, 10))
    sql = format("%s, %Q", sql, request_name(call->request));
  return format("SELECT %s(%s)", function_names[call->function], sql);
}

/* A deferred key would let the call through, and then spoil the caller's commit. */
static void expect_rejection(World *world, const char *sql) {
  if (world->model->bar == BY_DEFERRED_KEY && world->writer != NONE) return;
  expect_error(&world->script, sql, "SQLITE_CONSTRAINT");
  compare_detail(world, &(Answer){.outcome = INVALID});
  world->tally->rejections++;
}

static void send(World *world, const Call *call) {
  const char *sql = call_sql(world, call);
  Answer answer = model_call(world->model, call);
  if (answer.outcome == REJECTED) {
    expect_rejection(world, sql);
    return;
  }
  if (answer.outcome == INVALID) {
    expect_error(&world->script, sql, function_names[call->function]);
  } else {
    world->tally->own_name_calls += world->own_names;
    expect_value(&world->script, sql, outcome_words[answer.outcome]);
    world->tally->outcomes[answer.outcome]++;
    world->tally->replays += answer.replayed;
    world->tally->base_calls += !world->model->initialised;
    world->tally->rush_calls += world->rush && world->writer == NONE;
  }
  compare_detail(world, &answer);
}

void seat_call(World *world) {
  Call call = draw_call(world, draw_function(world));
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
  Call call = draw_call(world, draw_function(world));
  static Model future;
  copy_model(&future, world->model);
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
  Call call = draw_call(world, draw(world, 2) ? ENROLL : CHANGE);
  call.request = NONE;
  Answer answer = model_preview(world->model, &call);
  const char *sql =
      format("SELECT enroll_can%s(%s)", call.function == CHANGE ? "_change" : "",
             arguments_sql(world, &call, typed_id(world, &world->students, call.student)));
  if (answer.outcome == INVALID)
    expect_error(&world->script, sql, "enroll_can_change");
  else
    expect_value(&world->script, sql, outcome_words[answer.outcome]);
  compare_detail(world, &answer);
}

/* The reference does not order the keys of a batch's answer. */
const char *counts_sql(const char *query, Function function) {
  const char *paths = "";
  EACH (outcome, OUTCOMES) paths = format("%s, '$.%s'", paths, outcome_words[outcome]);
  return format("SELECT json_extract(enroll_batch(%Q%s)%s)", query,
                function == ENROLL ? "" : format(", %Q", function_names[function]), paths);
}

const char *counts_rows(const int counts[OUTCOMES]) {
  const char *row = "";
  EACH (outcome, OUTCOMES)
    row = format("%s%c%s", row, outcome ? ',' : '[',
                 counts[outcome] ? format("%d", counts[outcome]) : "null");
  return format("%s]\n", row);
}

/* A batch as it is drawn, row by row, and what the model expects of it. */
typedef struct {
  Function function;
  bool with_requests, rejected;
  int length, counts[OUTCOMES];
  sqlite3_str *query, *results;
  sqlite3_str *unnamed; /* the rows whose answer may name one of several classes */
} Batch;

static Model before_batch;

static Batch start_batch(World *world, Function function, bool with_requests) {
  copy_model(&before_batch, world->model);
  model_shield(world->model, false);
  return (Batch){function, with_requests, .query = sqlite3_str_new(NULL),
                 .results = sqlite3_str_new(NULL), .unnamed = sqlite3_str_new(NULL)};
}

static int only_class_blamed(const Answer *answer) {
  int only = NONE, count = 0;
  EACH (lop, CLASSES) {
    if (answer->blame[lop]) only = lop;
    count += answer->blame[lop] != 0;
  }
  return count == 1 ? only : NONE;
}

static void add_row(World *world, Batch *batch, const Call *call, bool bad) {
  const char *student = bad ? draw_bad_id(world) : typed_id(world, &world->students, call->student);
  sqlite3_str_appendf(batch->query, "%s(%s%s)", batch->length++ ? ", " : "VALUES ",
                      arguments_sql(world, call, student),
                      batch->with_requests ? format(", %Q", request_name(call->request)) : "");
  Answer answer = bad ? answer_of(INVALID, NONE) : model_call(world->model, call);
  model_shield(world->model, true);
  batch->rejected |= answer.outcome == REJECTED;
  if (batch->rejected) return;
  int lop = only_class_blamed(&answer);
  if (lop == NONE) sqlite3_str_appendf(batch->unnamed, ", %d", batch->length);
  sqlite3_str_appendf(batch->results, "%d %s %s %s\n", batch->length, outcome_words[answer.outcome],
                      lop == NONE ? "NULL" : name_of(&world->classes, lop),
                      answer.outcome == INVALID ? "NULL"
                                                : name_of(&world->students, call->student));
  batch->counts[answer.outcome]++;
  world->tally->outcomes[answer.outcome]++;
}

static void send_batch(World *world, const Batch *batch) {
  const char *sql = counts_sql(finish_text(batch->query), batch->function);
  const char *results = finish_text(batch->results), *unnamed = finish_text(batch->unnamed);
  model_shield(world->model, false);
  if (batch->rejected) {
    copy_model(world->model, &before_batch);
    if (world->model->bar != BY_DEFERRED_KEY)
      expect_error(&world->script, sql, "SQLITE_CONSTRAINT");
    return;
  }
  expect_rows(&world->script, sql, counts_rows(batch->counts));
  expect_rows(&world->script,
              format("SELECT n, outcome, iif(n IN (0%s), NULL, lop),\n"
                     "  iif(outcome = 'invalid', NULL, %s) FROM enroll_results",
                     unnamed, student_column(world)),
              results);
}

void run_batch(World *world) {
  bool has_ledger = world->model->initialised;
  Function function = draw_function(world);
  if (function >= HOLD && !has_ledger) return;
  Batch batch = start_batch(world, function, has_ledger && draw(world, 2));
  for (int rows = 1 + draw(world, BATCH_ROWS); rows > 0; rows--) {
    Call call = draw_call(world, function);
    const Request *first = &world->model->requests[draw(world, REQUESTS)];
    if (first->used && first->call.function == function) call = first->call;
    if (!batch.with_requests) call.request = NONE;
    add_row(world, &batch, &call, one_in(world, 20));
  }
  send_batch(world, &batch);
}

/* One batch of the same call, by its student and the ones after. */
void run_for_many(World *world, Call call, int students) {
  Batch batch = start_batch(world, call.function, false);
  call.request = NONE;
  EACH (row, students) {
    if (row == 0 || !world->model->barred[call.student]) add_row(world, &batch, &call, false);
    call.student = (call.student + 1) % CROWD;
  }
  send_batch(world, &batch);
}
