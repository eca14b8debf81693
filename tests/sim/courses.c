/*
** Asking for courses. Which plan is best is checked in tests/courses. Here, in the midst of every
** other rule, a plan must be one that the model allows, and taking it must equal enroll_all().
*/
#include "world.h"

#include <string.h>

/* These calls settle whole courses, in an order of their own, so nothing is left for them to do. */
static void settle_everything(World *world) {
  for (int settled = 1; settled > 0;) {
    settled = model_sweep(world->model);
    expect_value(&world->script, "SELECT enroll_sweep()", format("%d", settled));
  }
}

static List planned_classes(World *world, const char *arguments) {
  const char *sql = format("SELECT value FROM json_each(enroll_plan(%s), '$.classes')", arguments);
  List classes = {0};
  for (const char *row = script_peek(&world->script, sql).text; *row; row = strchr(row, '\n') + 1)
    EACH (lop, CLASSES) {
      const char *name = format("%s\n", name_of(&world->classes, lop));
      if (strncmp(row, name, strlen(name)) == 0) classes.classes[classes.count++] = lop;
    }
  return classes;
}

/* A course open in two terms would be an error, so a world with terms wishes for classes. */
static const char *draw_wish(World *world) {
  if (HAS(world->rule_tables, TERM) || one_in(world, 3))
    return format("%Q", name_of(&world->classes, draw_class(world)));
  return format("%Q", course_names[draw(world, COURSES)]);
}

void take_courses(World *world) {
  Call call = {.function = ALL, .student = draw_student(world), .request = NONE};
  if (!world->model->initialised || world->model->barred[call.student]) return;
  settle_everything(world);
  const char *first = draw_wish(world), *second = draw_wish(world), *third = draw_wish(world);
  const char *arguments = format("json_array(%s, json_array(%s, %s)), %s", first, second, third,
                                 typed_id(world, &world->students, call.student));
  call.adds = planned_classes(world, arguments);
  if (call.adds.count == 0) return;
  Answer answer = model_call(world->model, &call);
  expect_value(&world->script,
               format("SELECT replace(enroll_courses(%s), 'partial', 'enrolled')", arguments),
               outcome_words[answer.outcome]);
  world->tally->plans++;
}

/* A class shows as `enrolled` exactly if the student could take it with its linked classes. */
void ask_options(World *world) {
  int student = draw_student(world);
  if (!world->model->initialised || world->model->bar != NO_BAR) return;
  settle_everything(world);
  const char *rows = "";
  EACH (lop, CLASSES)
    if (can_add_with_links(world->model, lop, student))
      rows = format("%s%s\n", rows, name_of(&world->classes, lop));
  expect_rows(&world->script,
              format("SELECT lop FROM enroll_options(%s) WHERE outcome = 'enrolled' ORDER BY lop",
                     typed_id(world, &world->students, student)),
              rows);
}
