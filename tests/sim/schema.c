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

static const char *const lop_shapes[] = {
    "(ma %s PRIMARY KEY, con_lai INTEGER NOT NULL CHECK(con_lai >= 0))",
    "(ma %s PRIMARY KEY, con_lai INTEGER NOT NULL CHECK(con_lai >= 0)) WITHOUT ROWID",
    "(title TEXT DEFAULT 'untitled', con_lai INTEGER NOT NULL, ma %s NOT NULL UNIQUE)",
};

static const char *const dangky_shapes[] = {
    "(lop %s NOT NULL, sinh_vien %s NOT NULL, PRIMARY KEY(lop, sinh_vien))",
    "(lop %s NOT NULL, sinh_vien %s NOT NULL, PRIMARY KEY(sinh_vien, lop)) WITHOUT ROWID",
    "(lop %s REFERENCES lop(ma), grade REAL, sinh_vien %s, paid DEFAULT 0, UNIQUE(lop, sinh_vien))",
    "(id INTEGER PRIMARY KEY, lop %s NOT NULL, sinh_vien %s NOT NULL, UNIQUE(lop, sinh_vien))",
};

static void create_by_hand(World *world) {
  const IdType *classes = world->classes.type = &ONE_OF(world, id_types);
  const IdType *students = world->students.type =
      draw(world, 2) ? classes : &ONE_OF(world, id_types);
  /* People often give lop.ma a collation and forget dangky.lop. */
  const char *reference = !classes->numeric && one_in(world, 4) ? "TEXT" : classes->declaration;
  expect_ok(&world->script,
            format("CREATE TABLE lop%s", format(ONE_OF(world, lop_shapes), classes->declaration)));
  expect_ok(&world->script,
            format("CREATE TABLE dangky%s",
                   format(ONE_OF(world, dangky_shapes), reference, students->declaration)));
}

void create_tables(World *world) {
  world->classes = (Ids){&id_types[NOCASE], "L", "l", 3 + draw(world, CLASSES - 2)};
  world->students = (Ids){&id_types[NOCASE], "SV", "sv", 4 + draw(world, STUDENTS - 3)};
  if (!world->never_initialised && one_in(world, 4))
    initialise(world);
  else
    create_by_hand(world);
}
