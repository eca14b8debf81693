/*
** Inserts, updates and deletes rule rows. Slot N of a table in the model is rowid N in SQL. Each
** drawer fills in a row and returns its values as SQL, in any of their spellings.
*/
#include "world.h"

#include <stddef.h>

static int or_none(World *world, int odds, int value) {
  return one_in(world, odds) ? NONE : value;
}

static const char *class_sql(World *world, int lop) {
  return lop == NONE ? "NULL" : typed_id(world, &world->classes, lop);
}

static const char *student_sql(World *world, Row *row) {
  row->student = draw_student(world);
  return typed_id(world, &world->students, row->student);
}

static const char *any_case(World *world, const char *const *names, int number) {
  if (number == NONE) return "NULL";
  return format(one_in(world, 3) ? "lower(' %q')" : "%Q", names[number]);
}

static const char *credits_sql(int half_credits) {
  return half_credits == NONE ? "NULL" : format("%g", half_credits / 2.0);
}

/* On a whole minute near now, as the clock mostly is, so that bounds are often met exactly. */
static int draw_time(World *world) {
  return (world->model->now / MINUTE - 6 + draw(world, 16)) * MINUTE;
}

static const char *draw_section(World *world, Row *row) {
  row->lop = draw_class(world);
  row->course = draw(world, draw(world, 2) ? 2 : COURSES);
  row->kind = or_none(world, 4, draw(world, 2) ? 0 : draw(world, KINDS));
  row->other = one_in(world, 5) ? draw_class(world) : NONE;
  if (row->other == row->lop) row->other = NONE;
  const char *needs = NULL;
  EACH (kind, KINDS) {
    if (kind == row->kind || !one_in(world, 10)) continue;
    row->needs |= ONLY(kind);
    needs = needs ? format("%s, %s", needs, kind_names[kind]) : kind_names[kind];
  }
  return format("%s, %s, %s, %Q, %Q", class_sql(world, row->lop),
                any_case(world, course_names, row->course), any_case(world, kind_names, row->kind),
                row->other == NONE ? NULL : name_of(&world->classes, row->other), needs);
}

static const char *minutes_sql(World *world, int minutes) {
  static const char *const spellings[] = {"'%02d:%02d'", "'%d:%02d:00'", "'%02d%02d'", "'%dh%02d'"};
  return format(ONE_OF(world, spellings), minutes / 60, minutes % 60);
}

static const char *draw_meeting(World *world, Row *row) {
  static const char *const days[][4] = {{"2", "'Mon'", "'Thứ Hai'", "'T2'"},
                                        {"8", "'sunday'", "'CN'", "'Chủ nhật'"}};
  static const struct {
    const char *sql;
    Set weeks;
  } terms[] = {{"NULL", ~(Set)0}, {"'1-4'", 0x1e}, {"'4-7'", 0xf0}, {"'5, 7,9-10'", 0x6a0}};
  int day = draw(world, COUNT_OF(days)), term = draw(world, COUNT_OF(terms));
  row->lop = draw_class(world);
  row->day = day;
  row->from = 8 * 60 + 40 * draw(world, 4);
  row->to = row->from + 40 * (1 + draw(world, 2)) + one_in(world, 6);
  row->needs = terms[term].weeks;
  return format("%s, %s, %s, %s, %s", class_sql(world, row->lop), ONE_OF(world, days[day]),
                minutes_sql(world, row->from), minutes_sql(world, row->to), terms[term].sql);
}

static const char *draw_course(World *world, Row *row) {
  row->course = draw(world, COURSES);
  row->amount = draw(world, 7);
  return format("%s, %s", any_case(world, course_names, row->course), credits_sql(row->amount));
}

static const char *draw_student_row(World *world, Row *row) {
  row->cohort = or_none(world, 6, draw(world, COHORTS));
  row->amount = or_none(world, 2, draw(world, 12));
  return format("%s, %s, %s", student_sql(world, row), any_case(world, cohort_names, row->cohort),
                credits_sql(row->amount));
}

static const char *draw_requisite(World *world, Row *row) {
  static const char *const kinds[] = {"passed", "taken", "concurrent"};
  row->course = draw(world, COURSES);
  row->other = (row->course + 1 + draw(world, COURSES - 1)) % COURSES;
  row->kind = draw(world, 2) ? CONCURRENT : draw(world, 2);
  return format("%s, %s, %s", any_case(world, course_names, row->course),
                any_case(world, course_names, row->other), any_case(world, kinds, row->kind));
}

static const char *draw_record(World *world, Row *row) {
  row->course = draw(world, COURSES);
  row->amount = draw(world, 2);
  return format("%s, %s, %d", student_sql(world, row), any_case(world, course_names, row->course),
                row->amount);
}

static const char *draw_window(World *world, Row *row) {
  static const char *const actions[] = {"add", "drop"};
  row->lop = or_none(world, 6, draw_class(world));
  row->cohort = or_none(world, 2, draw(world, COHORTS));
  row->kind = draw(world, 2);
  int opens_at = draw_time(world);
  row->from = or_none(world, 3, opens_at);
  row->to = or_none(world, 2, opens_at + MINUTE * (1 + draw(world, 20)));
  return format("%s, %s, %s, %s, %s", class_sql(world, row->lop),
                any_case(world, cohort_names, row->cohort), any_case(world, actions, row->kind),
                typed_time(world, row->from), typed_time(world, row->to));
}

static const char *draw_reserve(World *world, Row *row) {
  row->lop = draw_class(world);
  row->cohort = draw(world, COHORTS);
  row->amount = 1 + draw(world, 2);
  row->to = or_none(world, 3, draw_time(world) + 5 * MINUTE);
  return format("%s, %s, %d, %s", class_sql(world, row->lop),
                any_case(world, cohort_names, row->cohort), row->amount,
                typed_time(world, row->to));
}

static const char *draw_permit(World *world, Row *row) {
  row->lop = draw_class(world);
  row->kind = CLOSED + draw(world, RESERVED - CLOSED + 1);
  return format("%s, %s, %s, 'office', 'test'", student_sql(world, row), class_sql(world, row->lop),
                any_case(world, outcome_words, row->kind));
}

static const struct {
  const char *name, *columns;
  const char *(*draw_row)(World *, Row *);
  int slots;   /* few windows and requisites, or nobody would get a seat */
  bool unique; /* in the class, student, course and cohort that same_key() compares */
} tables[RULE_TABLES] = {
    {"section", "lop, course, kind, parent, needs", draw_section, RULE_ROWS, true},
    {"meeting", "lop, day, starts, ends, weeks", draw_meeting, RULE_ROWS, false},
    {"course", "course, credits", draw_course, COURSES, true},
    {"student", "sinh_vien, cohort, max_credits", draw_student_row, RULE_ROWS, true},
    {"requisite", "course, needs, kind", draw_requisite, 2, false},
    {"record", "sinh_vien, course, passed", draw_record, RULE_ROWS, false},
    {"window", "lop, cohort, action, opens_at, closes_at", draw_window, 3, false},
    {"reserve", "lop, cohort, seats, until", draw_reserve, 5, true},
    {"permit", "sinh_vien, lop, rule, granted_by, reason", draw_permit, RULE_ROWS, false},
};

static bool same_key(RuleTable table, const Row *one, const Row *other) {
  if (table == COURSE) return one->course == other->course;
  if (table == STUDENT) return one->student == other->student;
  return one->lop == other->lop && (table == SECTION || one->cohort == other->cohort);
}

static void write_row(World *world, RuleTable table, int slot) {
  Row *rows = world->model->rules[table], row = {.used = true, .lop = NONE};
  const char *name = tables[table].name, *columns = tables[table].columns;
  const char *values = tables[table].draw_row(world, &row);
  EACH (other, RULE_ROWS)
    if (tables[table].unique && rows[other].used && same_key(table, &rows[other], &row))
      slot = other;
  if (rows[slot].used && draw(world, 2))
    expect_ok(&world->script, format("UPDATE enroll_%s SET (%s) = (%s) WHERE rowid = %d", name,
                                     columns, values, slot + 1));
  else
    expect_ok(&world->script,
              format("%s INTO enroll_%s(rowid, %s) VALUES (%d, %s)",
                     rows[slot].used ? "REPLACE" : "INSERT", name, columns, slot + 1, values));
  rows[slot] = row;
}

void change_rule(World *world) {
  if (!world->model->initialised || !world->rule_tables) return;
  RuleTable table;
  do table = draw(world, RULE_TABLES);
  while (!HAS(world->rule_tables, table));
  int slot = draw(world, tables[table].slots);
  if (one_in(world, 4)) {
    expect_ok(&world->script,
              format("DELETE FROM enroll_%s WHERE rowid = %d", tables[table].name, slot + 1));
    world->model->rules[table][slot].used = false;
  } else {
    write_row(world, table, slot);
  }
}
