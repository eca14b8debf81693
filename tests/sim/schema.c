/*
** The two base tables, in the many shapes that users give them.
*/
#include "world.h"

#include <stddef.h>

enum { NOCASE, BINARY, RTRIM, CUSTOM, DIGITS, INTEGER, UNTYPED };

/* Integer ids start at 7, so that their order as numbers is not their order as text. */
static const IdType id_types[] = {
    [NOCASE] = {"TEXT COLLATE NOCASE", "lower(%s)", "upper(%s)", false, 0},
    [BINARY] = {"TEXT", NULL, "%s", false, 0},
    [RTRIM] = {"TEXT COLLATE RTRIM", "%s || ' '", "rtrim(%s)", false, 0},
    [CUSTOM] = {"TEXT COLLATE UNHYPHENATED", "'-' || %s", "replace(%s, '-', '')", false, 0},
    [DIGITS] = {"VARCHAR(8)", NULL, "%s", true, 10},
    [INTEGER] = {"INTEGER", "'00' || %s", "%s + 0", true, 7},
    [UNTYPED] = {"", NULL, "%s", true, 10},
};

static const char *const usual_names[PLACEHOLDERS] = {"lop",    "ma",  "con_lai",
                                                      "dangky", "lop", "sinh_vien"};

static const char *const awkward_names[][PLACEHOLDERS] = {
    {"class \"list\"", "it's {class_code}", "left?1 %s", "select", "order", "{classes} -- ]"},
    {"new", "sinh_vien", "capacity", "seat", "con_lai", "lop"},
    {"dangky", "lớp;", "rowid", "lop", "ON CONFLICT", "$1"},
};

static const char *const class_shapes[] = {
    "(@code %s PRIMARY KEY, @left INTEGER NOT NULL CHECK(@left >= 0))",
    "(@code %s PRIMARY KEY, @left INTEGER NOT NULL CHECK(@left >= 0)) WITHOUT ROWID",
    "(title TEXT DEFAULT 'untitled', @left INTEGER NOT NULL, @code %s NOT NULL UNIQUE)",
};

static const char *const roster_shapes[] = {
    "(@class %s NOT NULL, @student %s NOT NULL, PRIMARY KEY(@class, @student))",
    "(@class %s NOT NULL, @student %s NOT NULL, PRIMARY KEY(@student, @class)) WITHOUT ROWID",
    "(@class %s REFERENCES @classes(@code), @student %s, paid DEFAULT 0, UNIQUE(@class, @student))",
    "(id INTEGER PRIMARY KEY, @class %s NOT NULL, @student %s NOT NULL, UNIQUE(@class, @student))",
};
enum { KEYED_SHAPE = 2 };

/* A student is barred by taking them out of `member`. */
static const char *create_members(World *world) {
  const char *declaration = world->students.type->declaration;
  Bar bar = world->latest.bar =
      one_in(world, 3) ? 1 + draw(world, world->foreign_keys ? BARS - 1 : 1) : NO_BAR;
  if (bar == NO_BAR) return declaration;
  const char *rows = "";
  EACH (student, world->latest.students)
    rows = format("%s%s(%Q)", rows, student ? ", " : "", name_of(&world->students, student));
  expect_ok(&world->script,
            format("CREATE TABLE member(id %s UNIQUE);\nINSERT INTO member VALUES %s", declaration,
                   rows));
  if (bar == BY_TRIGGER) return declaration;
  return format("%s REFERENCES member(id) ON DELETE CASCADE%s", declaration,
                bar == BY_DEFERRED_KEY ? " DEFERRABLE INITIALLY DEFERRED" : "");
}

static void create_by_hand(World *world) {
  const IdType *classes = world->classes.type = &ONE_OF(world, id_types);
  world->students.type = draw(world, 2) ? classes : &ONE_OF(world, id_types);
  /* People often give lop.ma a collation and forget dangky.lop. */
  const char *reference = !classes->numeric && one_in(world, 4) ? "TEXT" : classes->declaration;
  int shape = draw(world, COUNT_OF(roster_shapes));
  world->keyed_classes = shape == KEYED_SHAPE && world->foreign_keys;
  expect_ok(&world->script, format("CREATE TABLE @classes%s",
                                   format(ONE_OF(world, class_shapes), classes->declaration)));
  expect_ok(&world->script, format("CREATE TABLE @roster%s",
                                   format(roster_shapes[shape], reference, create_members(world))));
  if (world->latest.bar == BY_TRIGGER)
    expect_ok(&world->script,
              format("CREATE TRIGGER members_only %s INSERT ON @roster\n"
                     "WHEN new.@student NOT IN (SELECT id FROM member) BEGIN\n"
                     "  SELECT RAISE(%s, 'not a member'); END",
                     draw(world, 2) ? "BEFORE" : "AFTER", draw(world, 2) ? "ABORT" : "FAIL"));
}

static void create_under_own_names(World *world, bool by_hand) {
  const char *const *names = world->script.names = ONE_OF(world, awkward_names);
  if (by_hand) create_by_hand(world);
  expect_value(&world->script,
               format("SELECT enroll_init(json_object('classes', %Q, 'class_code', %Q,\n"
                      "  'seats_left', %Q, 'enrollments', %Q, 'enrollment_class', %Q,\n"
                      "  'enrollment_student', %Q))",
                      names[0], names[1], names[2], names[3], names[4], names[5]),
               "ok");
  model_init(world->model);
  create_block_views(world);
}

/* `debt` has no types, so its view shows that ids compare as they do in dangky. */
void create_block_views(World *world) {
  if (HAS(world->rule_tables, DEBT))
    expect_ok(&world->script,
              "CREATE TABLE debt(id INTEGER PRIMARY KEY, sinh_vien, lop, action, reason);\n"
              "CREATE VIEW enroll_block_debt AS SELECT sinh_vien, lop, action, reason FROM debt");
  if (HAS(world->rule_tables, RIVAL))
    expect_ok(
        &world->script,
        format(
            "CREATE TABLE rival(id INTEGER PRIMARY KEY, lop, other %s, reads_dangky, reason);\n"
            "CREATE VIEW enroll_block_roster(sinh_vien, lop, action, reason) AS\n"
            "  SELECT seat.sinh_vien, rival.lop, 'add', reason\n"
            "  FROM enroll_roster AS seat JOIN rival ON other = seat.lop WHERE NOT reads_dangky;\n"
            "CREATE VIEW \"enroll_block_it's own\"(sinh_vien, lop, action, reason) AS\n"
            "  SELECT own.@student, rival.lop, NULL, reason\n"
            "  FROM @roster AS own JOIN rival ON other = own.@class WHERE reads_dangky",
            world->classes.type->declaration));
}

void create_tables(World *world) {
  world->classes = (Ids){&id_types[NOCASE], "L", "l", 3 + draw(world, CLASSES - 2)};
  world->students = (Ids){&id_types[NOCASE], "SV", "sv", 4 + draw(world, STUDENTS - 3)};
  world->script.names = usual_names;
  bool by_hand = world->never_initialised || !one_in(world, 4);
  if (world->own_names)
    create_under_own_names(world, by_hand);
  else if (by_hand)
    create_by_hand(world);
  else
    initialise(world);
}
