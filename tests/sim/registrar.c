/*
** What a registrar does through the extension: set-up, capacities, settings and housekeeping.
*/
#include "world.h"

#include <string.h>

enum { MAX_CAPACITY = 4 };

/* Whether `sql` can run; if it needs enroll_init() first, checks that it says so. */
static bool has_ledger(World *world, const char *sql) {
  if (!world->model->initialised) expect_error(&world->script, sql, "enroll_init");
  return world->model->initialised;
}

static void expect_number(World *world, const char *sql, int number) {
  expect_value(&world->script, sql, format("%d", number));
}

void initialise(World *world) {
  if (world->never_initialised) return;
  expect_value(&world->script, "SELECT enroll_init()", "ok");
  if (!world->model->initialised) create_block_views(world);
  model_init(world->model);
}

static const char *typed_capacity(World *world, int capacity) {
  static const char *const spellings[] = {"%d", "%d", "' %d '", "%d.0"};
  return format(ONE_OF(world, spellings), capacity);
}

static void add_class(World *world, int lop, int capacity) {
  const char *name = name_of(&world->classes, lop);
  int event_count = world->model->event_count;
  model_add_class(world->model, lop, capacity);
  if (draw(world, 2)) {
    expect_ok(&world->script, format("INSERT INTO seats(lop, capacity) VALUES (%Q, %s)", name,
                                     typed_capacity(world, capacity)));
  } else {
    expect_ok(&world->script,
              format("INSERT INTO @classes(@code, @left) VALUES (%Q, %d)", name, capacity));
    world->model->event_count = event_count; /* plain SQL bypasses the log */
  }
}

static void set_capacity(World *world, int lop) {
  int capacity = one_in(world, 12) ? 0 : 1 + draw(world, MAX_CAPACITY);
  if (world->model->students == CROWD && one_in(world, 4)) capacity = draw(world, CROWD);
  if (!world->model->classes[lop].exists) {
    add_class(world, lop, capacity);
    return;
  }
  const char *value = typed_capacity(world, capacity);
  const char *row =
      format("INTO seats(lop, capacity) VALUES (%s, %s)", typed_class(world, lop), value);
  const char *update =
      format("UPDATE seats SET capacity = %s WHERE lop = %Q", value, name_of(&world->classes, lop));
  const char *sql = one_in(world, 4) ? format("INSERT OR REPLACE %s", row) : update;
  if (one_in(world, 20))
    expect_ok(&world->script, format("INSERT OR IGNORE %s", row));
  else if (one_in(world, 20))
    expect_error(&world->script, format("INSERT %s", row), "SQLITE_CONSTRAINT");
  else if (model_resize(world->model, lop, capacity))
    expect_ok(&world->script, sql);
  else
    expect_error(&world->script, sql, "enroll_init");
}

void resize(World *world, int lop, int capacity) {
  model_resize(world->model, lop, capacity);
  expect_ok(&world->script, format("UPDATE seats SET capacity = %d WHERE lop = %Q", capacity,
                                   name_of(&world->classes, lop)));
  compare_log(world);
}

void change_capacity(World *world) {
  set_capacity(world, draw_class(world));
}

/* Mostly, or the classes would dwindle and every call be refused. */
static void reopen(World *world, int lop) {
  compare_log(world);
  if (!one_in(world, 4)) set_capacity(world, lop);
}

void remove_class(World *world) {
  int lop = draw_existing_class(world);
  if (lop == NONE) return;
  const char *sql = format("DELETE FROM seats WHERE lop = %Q", name_of(&world->classes, lop));
  if (model_remove_class(world->model, lop))
    expect_ok(&world->script, sql);
  else
    expect_error(&world->script, sql, "seats");
}

void cancel_class(World *world) {
  int lop = draw_class(world);
  const char *sql = format("SELECT enroll_cancel(%s)", typed_class(world, lop));
  if (world->model->classes[lop].exists)
    expect_number(world, sql, model_cancel(world->model, lop));
  else
    expect_error(&world->script, sql, "enroll_cancel");
  reopen(world, lop);
}

static const char *moves_sql(const World *world) {
  return format("SELECT lop, %s, outcome FROM enroll_results ORDER BY n", student_column(world));
}

static void compare_moves(World *world, int new, const Merge *merge) {
  sqlite3_str *rows = sqlite3_str_new(NULL);
  EACH (index, merge->count)
    sqlite3_str_appendf(rows, "%s %s %s\n", name_of(&world->classes, new),
                        name_of(&world->students, merge->moves[index].student),
                        outcome_words[merge->moves[index].outcome]);
  expect_rows(&world->script, moves_sql(world), finish_text(rows));
}

/* A roster has no order of its own, so the model takes the one that the merge used. */
static void learn_turns(World *world, Merge *merge) {
  const char *rows = script_peek(&world->script, moves_sql(world)).text;
  EACH (student, world->model->students) {
    const char *row = strstr(rows, format(" %s ", name_of(&world->students, student)));
    merge->turns[student] = 0;
    for (const char *at = rows; row && at < row; at++) merge->turns[student] += *at == '\n';
  }
}

void merge_classes(World *world) {
  static Merge merge;
  int old = draw_class(world), new = draw_class(world);
  const char *sql =
      format("SELECT enroll_merge(%s, %s)", typed_class(world, old), typed_class(world, new));
  if (!world->model->initialised || world->script.mismatch) return;
  if (old == new || !world->model->classes[old].exists || !world->model->classes[new].exists) {
    expect_error(&world->script, sql, "enroll_merge");
    return;
  }
  Result result = script_peek(&world->script, sql);
  learn_turns(world, &merge);
  model_merge(world->model, old, new, &merge);
  check_rows(&world->script, sql, result, format("%s\n", outcome_words[merge.answer.outcome]));
  compare_moves(world, new, &merge);
  world->tally->merges += merge.answer.outcome == CHANGED && merge.count > 0;
  reopen(world, old);
}

static bool has_rule_rows(const Model *model, int lop) {
  EACH (table, DEBT)
    EACH_ROW (row, model, table)
      if (row->lop == lop || (table == SECTION && row->other == lop)) return true;
  return false;
}

void rename_class(World *world) {
  Model *model = world->model;
  int old = draw_existing_class(world), new = draw(world, CLASSES);
  if (old == NONE || old == new) return;
  const char *sql = format("UPDATE seats SET lop = %Q WHERE lop = %Q",
                           name_of(&world->classes, new), name_of(&world->classes, old));
  if (model->classes[new].exists) {
    expect_error(&world->script, sql, "seats");
  } else if (!has_rule_rows(model, new) &&
             !(world->keyed_classes && count_in(model, old, seats_of))) {
    model_rename(model, old, new);
    expect_ok(&world->script, sql);
    world->classes.in_play = larger(world->classes.in_play, new + 1);
    reopen(world, old);
  }
}

void change_actor(World *world) {
  int *actor = &world->actors[world->script.on];
  expect_value(&world->script, "SELECT enroll_actor()",
               *actor == NONE ? "NULL" : actor_name(*actor));
  world->model->actor = *actor = draw(world, 3) - 1;
  expect_ok(&world->script, format("SELECT enroll_actor(%Q)", actor_name(*actor)));
}

void sweep(World *world) {
  static const char sql[] = "SELECT enroll_sweep()";
  if (has_ledger(world, sql)) expect_number(world, sql, model_sweep(world->model));
}

/* A seat in no class may stand for a lost one, which must then not be given away. */
void repair(World *world) {
  static const char sql[] = "SELECT enroll_repair()";
  if (!has_ledger(world, sql)) return;
  bool orphan = !world->foreign_keys && !world->model->bar && one_in(world, 3), lost = false;
  EACH (lop, CLASSES) lost |= has_lost_seats(world->model, lop);
  if (orphan)
    expect_ok(&world->script, "INSERT INTO @roster(@class, @student) VALUES ('404', '405')");
  if (orphan && lost)
    expect_error(&world->script, sql, "404");
  else
    expect_number(world, sql, model_repair(world->model));
  if (orphan) expect_ok(&world->script, "DELETE FROM @roster WHERE @class = '404'");
}

void configure(World *world) {
  Model *model = world->model;
  if (!has_ledger(world, "SELECT enroll_config('max_credits', 3)")) return;
  expect_number(world, "SELECT coalesce(enroll_config('offer_seconds'), 0)", model->offer_seconds);
  if (draw(world, 2)) {
    model->offer_seconds = draw(world, 2) ? MINUTE * (1 + draw(world, 5)) : 0;
    const char *value = model->offer_seconds ? format("%d", model->offer_seconds) : "NULL";
    expect_value(&world->script, format("SELECT enroll_config('offer_seconds', %s)", value), value);
  } else if (HAS(world->rule_tables, COURSE)) {
    bool floor = one_in(world, 3);
    int *credits = floor ? &model->min_credits : &model->max_credits;
    *credits = one_in(world, 3) ? NONE : floor ? draw(world, 7) : 3 + draw(world, 10);
    const char *value = *credits == NONE ? "NULL" : format("%g", *credits / 2.0);
    expect_value(&world->script,
                 format("SELECT enroll_config('%s_credits', %s)", floor ? "min" : "max", value),
                 value);
  }
}

/* Deletes old request ids, which frees them for other calls, and the log. */
void prune(World *world) {
  Model *model = world->model;
  if (!model->initialised) return;
  compare_log(world);
  int before = model->now - MINUTE * (draw(world, 5) - 1);
  expect_ok(&world->script, format("DELETE FROM enroll_request WHERE at < %d", before));
  expect_ok(&world->script, "DELETE FROM enroll_log");
  EACH (request, REQUESTS)
    if (model->requests[request].at < before) model->requests[request].used = false;
}

/* The functions that read no table must answer the same in the midst of anything. */
void ask_constants(World *world) {
  static const char *const questions[][2] = {
      {"enroll_message('enrolled', 'vi')", "đăng ký thành công"},
      {"enroll_message('full', 'vi')", "hết chỗ"},
      {"enroll_version() GLOB '[0-9]*.[0-9]*.[0-9]*'", "1"},
      {"enroll_parse('day', 'Thứ Hai')", "2"},
      {"enroll_trim(' SV01 ')", "SV01"},
      {"enroll_problem('enroll_course', 'MI1', -1) IS NULL", "0"},
  };
  const char *const *question = ONE_OF(world, questions);
  expect_value(&world->script, format("SELECT %s", question[0]), question[1]);
}
