/*
** Inserts, updates and deletes rule rows. Slot N of a table in the model is rowid N in SQL. Each
** drawer fills in a row and returns its values as SQL, in any of their spellings.
*/
#include "world.h"

#include <stddef.h>

static const char *const actions[] = {"add", "drop"};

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
  EACH (time, 1 + draw(world, 2))
    row->needs |= ONLY((row->course + 1 + draw(world, COURSES - 1)) % COURSES);
  const char *needs = alternatives_of(row->needs);
  row->kind = draw(world, 2) ? CONCURRENT : draw(world, 2);
  return format("%s, %s, %s", any_case(world, course_names, row->course),
                any_case(world, &needs, 0), any_case(world, kinds, row->kind));
}

static const char *draw_record(World *world, Row *row) {
  row->course = draw(world, COURSES);
  row->amount = draw(world, 2);
  return format("%s, %s, %d", student_sql(world, row), any_case(world, course_names, row->course),
                row->amount);
}

static const char *draw_window(World *world, Row *row) {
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
  row->kind = BLOCKED + draw(world, RESERVED - BLOCKED + 1);
  return format("%s, %s, %s, 'office', 'test'", student_sql(world, row), class_sql(world, row->lop),
                any_case(world, outcome_words, row->kind));
}

static void draw_whom_and_what(World *world, Row *row) {
  row->student = or_none(world, 4, draw_student(world));
  row->lop = or_none(world, row->student == NONE ? 8 : 2, draw_class(world));
  row->kind = one_in(world, 3) ? DROP : ADD;
  row->group = draw(world, REASONS);
  row->from = row->to = NONE;
}

static const char *draw_block(World *world, Row *row) {
  draw_whom_and_what(world, row);
  int starts_at = draw_time(world);
  row->from = or_none(world, 3, starts_at);
  row->to = or_none(world, 3, starts_at + MINUTE * (1 + draw(world, 10)));
  return format("%s, %s, %s, %Q, %s, %s",
                row->student == NONE ? "NULL" : typed_id(world, &world->students, row->student),
                class_sql(world, row->lop), any_case(world, actions, row->kind),
                reason_names[row->group], typed_time(world, row->from), typed_time(world, row->to));
}

/* A number is matched as a number or as its plain digits, and not with zeros in front. */
static const char *debtor_id(World *world, const Ids *ids, int number) {
  if (number == NONE) return "NULL";
  if (!ids->type->numeric) return stored_id(world, ids, number);
  return format(draw(world, 2) ? "%Q" : "%s", name_of(ids, number));
}

static const char *draw_debt(World *world, Row *row) {
  draw_whom_and_what(world, row);
  return format("%s, %s, %Q, %Q", debtor_id(world, &world->students, row->student),
                debtor_id(world, &world->classes, row->lop),
                row->kind == ADD && draw(world, 2) ? NULL : actions[row->kind],
                reason_names[row->group]);
}

static const char *draw_rival(World *world, Row *row) {
  row->lop = draw_class(world);
  do row->other = draw_class(world);
  while (row->other == row->lop);
  row->amount = draw(world, 2);
  row->group = draw(world, REASONS);
  return format("%Q, %Q, %d, %Q", name_of(&world->classes, row->lop),
                name_of(&world->classes, row->other), row->amount, reason_names[row->group]);
}

static const char *draw_pool(World *world, Row *row) {
  row->group = draw(world, POOLS);
  row->amount = draw(world, world->model->students == CROWD && draw(world, 2) ? CROWD : 7);
  return format("%s, %d", any_case(world, pool_names, row->group), row->amount);
}

static const char *draw_pooled(World *world, Row *row) {
  row->lop = draw_class(world);
  row->group = draw(world, 2) ? 0 : draw(world, POOLS);
  return format("%s, %s", class_sql(world, row->lop), any_case(world, pool_names, row->group));
}

static const char *draw_pattern(World *world, Row *row) {
  row->course = draw(world, 2);
  row->needs = 1 + (Set)draw(world, (1 << KINDS) - 1);
  const char *kinds = NULL;
  EACH_OF (kind, row->needs)
    kinds = kinds ? format("%s,%s", kinds, kind_names[kind]) : kind_names[kind];
  return format("%s, %s", any_case(world, course_names, row->course), any_case(world, &kinds, 0));
}

static const char *draw_term(World *world, Row *row) {
  row->lop = draw_class(world);
  row->group = draw(world, TERMS);
  return format("%s, %s", class_sql(world, row->lop), any_case(world, term_names, row->group));
}

static const struct {
  const char *name, *columns;
  const char *(*draw_row)(World *, Row *);
  int slots; /* few windows, blocks and requisites, or nobody would get a seat */
} tables[RULE_TABLES] = {
    {"enroll_section", "lop, course, kind, parent, needs", draw_section, RULE_ROWS},
    {"enroll_meeting", "lop, day, starts, ends, weeks", draw_meeting, RULE_ROWS},
    {"enroll_course", "course, credits", draw_course, COURSES},
    {"enroll_student", "sinh_vien, cohort, max_credits", draw_student_row, RULE_ROWS},
    {"enroll_requisite", "course, needs, kind", draw_requisite, 2},
    {"enroll_record", "sinh_vien, course, passed", draw_record, RULE_ROWS},
    {"enroll_window", "lop, cohort, action, opens_at, closes_at", draw_window, 3},
    {"enroll_reserve", "lop, cohort, seats, until", draw_reserve, 5},
    {"enroll_permit", "sinh_vien, lop, rule, granted_by, reason", draw_permit, RULE_ROWS},
    {"enroll_block", "sinh_vien, lop, action, reason, starts_at, ends_at", draw_block, 3},
    {"enroll_pool", "pool, capacity", draw_pool, POOLS},
    {"enroll_pooled", "lop, pool", draw_pooled, 6},
    {"enroll_pattern", "course, kinds", draw_pattern, 3},
    {"enroll_term", "lop, term", draw_term, 4},
    {"debt", "sinh_vien, lop, action, reason", draw_debt, 2},
    {"rival", "lop, other, reads_dangky, reason", draw_rival, 3},
};

/* Whether the table cannot hold both rows. */
static bool same_key(RuleTable table, const Row *one, const Row *other) {
  if (table == COURSE) return one->course == other->course;
  if (table == STUDENT) return one->student == other->student;
  if (table == POOL) return one->group == other->group;
  if (table == RESERVE) return one->lop == other->lop && one->cohort == other->cohort;
  return (table == SECTION || table == POOLED || table == TERM) && one->lop == other->lop;
}

static void write_row(World *world, RuleTable table, int slot) {
  Row *rows = world->model->rules[table], row = {.used = true, .lop = NONE};
  const char *name = tables[table].name, *columns = tables[table].columns;
  const char *values = tables[table].draw_row(world, &row);
  EACH (other, RULE_ROWS)
    if (rows[other].used && same_key(table, &rows[other], &row)) slot = other;
  if (rows[slot].used && draw(world, 2))
    expect_ok(&world->script, format("UPDATE %s SET (%s) = (%s) WHERE rowid = %d", name, columns,
                                     values, slot + 1));
  else
    expect_ok(&world->script,
              format("%s INTO %s(rowid, %s) VALUES (%d, %s)",
                     rows[slot].used ? "REPLACE" : "INSERT", name, columns, slot + 1, values));
  rows[slot] = row;
}

void make_clash(World *world, int one, int other) {
  EACH (slot, 2) {
    Row row = {.used = true, .lop = slot ? one : other, .needs = ~(Set)0, .to = 60};
    world->model->rules[MEETING][slot] = row;
    expect_ok(&world->script, format("REPLACE INTO enroll_meeting(rowid, lop, day, starts, ends)\n"
                                     "VALUES (%d, %s, 'Mon', '0:00', '1:00')",
                                     slot + 1, class_sql(world, row.lop)));
  }
}

void change_rule(World *world) {
  if (!world->model->initialised || !world->rule_tables) return;
  RuleTable table;
  do table = draw(world, RULE_TABLES);
  while (!HAS(world->rule_tables, table));
  int slot = draw(world, tables[table].slots);
  if (one_in(world, 4)) {
    expect_ok(&world->script,
              format("DELETE FROM %s WHERE rowid = %d", tables[table].name, slot + 1));
    world->model->rules[table][slot].used = false;
  } else {
    write_row(world, table, slot);
  }
}
