/*
** Compares what the database shows with what the model holds.
*/
#include "world.h"

#include <string.h>

static const char *with_name(const World *world, int with) {
  if (with >= WITH_NEEDS) return alternatives_of((Set)(with - WITH_NEEDS));
  if (with >= WITH_REASON) return reason_names[with - WITH_REASON];
  if (with >= WITH_POOL) return pool_names[with - WITH_POOL];
  if (with >= WITH_COHORT) return cohort_names[with - WITH_COHORT];
  if (with >= WITH_KIND) return kind_names[with - WITH_KIND];
  if (with >= WITH_COURSE) return course_names[with - WITH_COURSE];
  return with == WITH_NOTHING ? NULL : name_of(&world->classes, with - WITH_CLASS);
}

static const char *detail_row(const World *world, const Answer *answer, int lop, const char *with) {
  return format("{\"outcome\":\"%s\",\"lop\":\"%s\"%s%s%s%s}\n", outcome_words[answer->outcome],
                name_of(&world->classes, lop), with ? format(",\"with\":\"%s\"", with) : "",
                answer->position ? format(",\"position\":%d", answer->position) : "",
                answer->expires_at ? format(",\"expires_at\":%d", answer->expires_at) : "",
                answer->replayed ? ",\"replayed\":true" : "");
}

/* Any true reason will do. The transcript expects the one that was given, if it is one. */
void compare_detail(World *world, const Answer *answer) {
  const char *sql = script_keep(&world->script, "SELECT enroll_detail()");
  const char *expected = NULL, *given = NULL;
  EACH (lop, CLASSES)
    EACH (with, WITH_END) {
      if (!HAS(answer->blame[lop], with)) continue;
      const char *row = detail_row(world, answer, lop, with_name(world, with));
      /* Courses, kinds and cohorts may come back in any case that a rule row gives them. */
      bool any_case = with >= WITH_COURSE;
      if (!given && (expected || any_case)) given = script_peek(&world->script, sql).text;
      if (given && (any_case ? sqlite3_stricmp(row, given) : strcmp(row, given)) == 0)
        expected = given;
      if (!expected) expected = row;
    }
  expect_rows(&world->script, sql, expected ? expected : "NULL\n");
}

/* A student is stored as first typed, which the model does not track. */
const char *student_column(const World *world) {
  return format(world->students.type->normal, "sinh_vien");
}

static const char *note_text(const World *world, int lop, const Note *note) {
  switch (note->kind) {
  case OVERRIDDEN:
    return "the dean's word";
  case RESIZED:
    return format("%s -> %d", note->from == NONE ? "none" : format("%d", note->from), note->to);
  case EMPTIED:
    if (note->to == NONE) return format("%d -> 0, cancelled", note->from);
    return format("%s; %d -> 0, cancelled", note_text(world, lop, &(Note){MERGED, lop, note->to}),
                  note->from);
  case HAD_SEAT:
    return "seat";
  case HAD_HOLD:
    return "hold";
  case HAD_WAIT:
    return "wait";
  case MENDED:
    return format("seats left %d -> %d", note->from, note->to);
  case RENAMED:
  case MERGED:
    return format(note->kind == MERGED ? "merged %s into %s" : "%s -> %s",
                  name_of(&world->classes, note->from), name_of(&world->classes, note->to));
  case CAUSE:
    return "a cause";
  default:
    return "NULL";
  }
}

/* Of a permit's note, the words that it waived are compared; of a rejection's, that there is one. */
static const char *log_sql(const World *world, int after) {
  const char *waived = "0";
  for (Outcome word = BLOCKED; word <= RESERVED; word++)
    waived = format("%s + %d * (note LIKE '%%permit %s for _%% by office: test%%')", waived,
                    1 << word, outcome_words[word]);
  return format(
      "SELECT at, event, lop, %s, request_id, actor,\n"
      "  CASE WHEN note LIKE '%%permit %%' THEN substr(note, 1, instr(note, 'permit ') + 6) || (%s)\n"
      "  WHEN event = 'skipped' AND note <> '' THEN 'a cause' ELSE note END\n"
      "FROM enroll_log WHERE id > %d ORDER BY id",
      student_column(world), waived, after);
}

static const char *event_row(const World *world, const Event *event) {
  const char *note = note_text(world, event->lop, &event->note);
  if (event->permitted)
    note =
        format("%spermit %d", event->note.kind ? format("%s; ", note) : "", (int)event->permitted);
  return format("%d %s %s %s %s %s %s\n", world->model->now, event_words[event->kind],
                name_of(&world->classes, event->lop),
                event->student == NONE ? "NULL" : name_of(&world->students, event->student),
                event->request == NONE ? "NULL" : request_name(event->request),
                event->actor == NONE ? "NULL" : actor_name(event->actor), note);
}

/* Among events whose order is free, brings forward to `index` the one that `given` starts with. */
static void follow_order(World *world, int index, const char *given) {
  Event *events = world->model->events;
  for (int other = index; other < world->model->event_count && events[other].any_order; other++) {
    const char *row = event_row(world, &events[other]);
    if (strncmp(row, given, strlen(row)) != 0) continue;
    Event chosen = events[other];
    events[other] = events[index];
    events[index] = chosen;
    return;
  }
}

void compare_log(World *world) {
  Model *model = world->model;
  if (!model->initialised) return;
  const char *sql = log_sql(world, model->logged), *given = NULL;
  sqlite3_str *rows = sqlite3_str_new(NULL);
  EACH (index, model->event_count) {
    if (model->events[index].any_order) {
      if (!given) given = script_peek(&world->script, sql).text;
      size_t done = (size_t)sqlite3_str_length(rows);
      if (done < strlen(given)) follow_order(world, index, given + done);
    }
    sqlite3_str_appendall(rows, event_row(world, &model->events[index]));
    world->tally->events[model->events[index].kind]++;
  }
  expect_rows(&world->script, sql, finish_text(rows));
  model->logged += model->event_count;
  model->event_count = 0;
}

static void compare_rows(World *world, const char *sql, sqlite3_str *rows) {
  expect_rows(&world->script, script_keep(&world->script, sql), finish_text(rows));
}

static int seat_value(const Model *model, int lop, int student) {
  return model->classes[lop].places[student].seated;
}

static int hold_value(const Model *model, int lop, int student) {
  return model->classes[lop].places[student].expires_at;
}

/* Compares a table of classes and students, which has a row wherever `value_of` is not zero. */
static void compare_places(World *world, const char *table, const char *column,
                           int (*value_of)(const Model *, int, int)) {
  sqlite3_str *rows = sqlite3_str_new(NULL);
  EACH (lop, CLASSES)
    EACH (student, world->model->students) {
      int value = value_of(world->model, lop, student);
      if (value)
        sqlite3_str_appendf(rows, "%s %s %d\n", name_of(&world->classes, lop),
                            name_of(&world->students, student), value);
    }
  compare_rows(
      world,
      format("SELECT lop, %s, %s FROM %s ORDER BY 1, 2", student_column(world), column, table),
      rows);
}

/* A call on a class must give back the seats deleted by hand, and any other call may. */
void notice_returned_seats(World *world) {
  EACH (lop, CLASSES) {
    int due = con_lai_due(world->model, lop);
    if (due == world->model->classes[lop].con_lai) continue;
    const char *sql =
        format("SELECT @left FROM @classes WHERE @code = %Q", name_of(&world->classes, lop));
    if (strcmp(script_peek(&world->script, sql).text, format("%d\n", due)) == 0)
      catch_up(world->model, lop);
  }
  world->model->grown = 0;
}

static void compare_classes(World *world) {
  notice_returned_seats(world);
  const Model *model = world->model;
  sqlite3_str *counts = sqlite3_str_new(NULL), *seats = sqlite3_str_new(NULL);
  EACH (lop, CLASSES) {
    const Class *class = &model->classes[lop];
    if (!class->exists) continue;
    const char *name = name_of(&world->classes, lop);
    int enrolled = count_in(model, lop, seats_of);
    sqlite3_str_appendf(counts, "%s %d\n", name, class->con_lai);
    sqlite3_str_appendf(seats, "%s %d %d %d %d %d\n", name,
                        model->initialised ? class->capacity : class->con_lai + enrolled, enrolled,
                        count_in(model, lop, holds_of), count_in(model, lop, waits_of),
                        model_remaining(model, lop));
  }
  compare_rows(world, "SELECT @code, @left FROM @classes ORDER BY 1", counts);
  compare_rows(world, "SELECT * FROM seats ORDER BY lop", seats);
}

void compare_state(World *world) {
  compare_log(world);
  compare_places(world, "(SELECT @class AS lop, @student AS sinh_vien FROM @roster)", "1",
                 seat_value);
  if (world->model->initialised) {
    compare_places(world, "enroll_holds", "expires_at", hold_value);
    compare_places(world, "enroll_waitlist", "position", position_of);
    compare_places(world, "enroll_waiting", "position", position_of);
  } else {
    expect_value(
        &world->script,
        "SELECT count(*) FROM sqlite_schema WHERE name LIKE 'enroll%' AND name NOT LIKE 'enroll_block_%'",
        "0");
  }
  compare_classes(world);
}

/* Kinds of finding. After these come the refusals from MISSING_REQUISITE to CREDIT_LIMIT. */
enum { LOST, PHANTOM, SEATED_WAITING, SEATED_HOLDING, SKIPPED_WAITER };
static const char *const findings[] = {
    "lost seats",     "phantom seats", "seated and waiting", "seated and holding",
    "skipped waiter", "hidden table",  "missing object",     "bad count",
    "bad tally",      "orphan",        "duplicate",          "bad rule",
    "bad id",         "bad claim"};

static Set ledger_findings(const Model *model) {
  Set found = 0;
  EACH (lop, CLASSES) {
    const Class *class = &model->classes[lop];
    if (has_lost_seats(model, lop)) found |= ONLY(LOST);
    if (class->con_lai > room_in(model, lop)) found |= ONLY(PHANTOM);
    EACH (student, model->students) {
      const Place *place = &class->places[student];
      bool refused = model->bar == BY_TRIGGER ? place->skipped : model->barred[student];
      if (place->ticket && refused) found |= ONLY(SKIPPED_WAITER);
      if (place->seated && place->ticket) found |= ONLY(SEATED_WAITING);
      if (place->seated && place->expires_at) found |= ONLY(SEATED_HOLDING);
    }
  }
  return found;
}

static void append_finding(sqlite3_str *kinds, sqlite3_str *rows, const char *kind, bool found) {
  sqlite3_str_appendf(kinds, "%s(%Q)", sqlite3_str_length(kinds) ? ", " : "", kind);
  if (found) sqlite3_str_appendf(rows, "%s\n", kind);
}

/* Compares which kinds enroll_check() finds, leaving out its advice on ids and idle rule rows. */
void compare_audit(World *world) {
  sqlite3_str *kinds = sqlite3_str_new(NULL), *rows = sqlite3_str_new(NULL);
  Set found = ledger_findings(world->model), broken = broken_rules(world->model);
  EACH (kind, COUNT_OF(findings)) append_finding(kinds, rows, findings[kind], HAS(found, kind));
  for (Outcome word = MISSING_REQUISITE; word <= CREDIT_LIMIT; word++)
    append_finding(kinds, rows, outcome_words[word], HAS(broken, word));
  /* LIMIT with OFFSET keeps SQLite from copying the call into the WHERE clause. */
  expect_rows(
      &world->script,
      format("SELECT column1 FROM (SELECT char(10) || enroll_check() AS report LIMIT 1 OFFSET 0)\n"
             "CROSS JOIN (VALUES %s)\nWHERE instr(report, char(10) || column1)",
             finish_text(kinds)),
      finish_text(rows));
}
