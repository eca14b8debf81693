/*
** What other programs do beside the extension, in plain SQL and often without loading it. They
** bypass the rules, the queues and the log.
*/
#include "world.h"

static void run_by_hand(World *world, const char *sql) {
  int client = world->script.on;
  if (world->writer == NONE && draw(world, 2)) world->script.on = PLAIN;
  expect_ok(&world->script, format("SAVEPOINT by_hand;\n%s;\nRELEASE by_hand", sql));
  world->script.on = client;
}

static const char *adjust(World *world, int lop, int seats) {
  Model *model = world->model;
  Class *class = &model->classes[lop];
  class->con_lai += seats;
  int unsold = class->capacity - count_taken(model, lop) - class->con_lai;
  if (model->initialised)
    class->freed = larger(class->freed - larger(0, seats), smaller(0, unsold));
  return format("UPDATE @classes SET @left = @left %+d WHERE @code = %Q", seats,
                name_of(&world->classes, lop));
}

/* Either class may be NONE. */
static void move_seat(Model *model, int from, int to, int student) {
  if (from != NONE) model->classes[from].places[student].seated = false;
  if (from != NONE) model->classes[from].freed += model->initialised;
  if (to != NONE) model->classes[to].places[student].seated = true;
}

/* Programs write the counters before the roster or after it, and some never give a seat back. */
static void run_move(World *world, int from, int to, int student, const char *roster) {
  bool roster_first = draw(world, 2);
  if (roster_first) move_seat(world->model, from, to, student);
  const char *raise = from == NONE || one_in(world, 3) ? "" : adjust(world, from, +1);
  const char *counters = format("%s; %s", raise, to == NONE ? "" : adjust(world, to, -1));
  if (!roster_first) move_seat(world->model, from, to, student);
  run_by_hand(
      world, format("%s;\n%s", roster_first ? roster : counters, roster_first ? counters : roster));
}

static bool can_seat(const World *world, int lop, int student) {
  return lop != NONE && world->model->classes[lop].con_lai > 0 &&
         !world->model->classes[lop].places[student].seated;
}

static bool is_seated(const World *world, int lop, int student) {
  return lop != NONE && world->model->classes[lop].places[student].seated;
}

static const char *where_seat(World *world, int lop, int student) {
  return format("WHERE @class = %Q AND @student = %s", name_of(&world->classes, lop),
                stored_id(world, &world->students, student));
}

static const char *into_dangky(World *world, int lop, int student) {
  return format("INTO @roster(@class, @student) VALUES (%Q, %s)", name_of(&world->classes, lop),
                stored_id(world, &world->students, student));
}

/* Writing an existing seat again with REPLACE counts as a delete only under recursive triggers. */
void enroll_by_hand(World *world) {
  int lop = draw_existing_class(world), student = draw_student(world);
  if (world->model->barred[student]) return;
  if (is_seated(world, lop, student)) {
    if (world->recursive_triggers) move_seat(world->model, lop, lop, student);
    run_by_hand(world, format("REPLACE %s", into_dangky(world, lop, student)));
  } else if (can_seat(world, lop, student)) {
    run_move(world, NONE, lop, student, format("INSERT %s", into_dangky(world, lop, student)));
  }
}

void drop_by_hand(World *world) {
  int lop = draw_existing_class(world), student = draw_student(world);
  if (!is_seated(world, lop, student)) return;
  run_move(world, lop, NONE, student,
           format("DELETE FROM @roster %s", where_seat(world, lop, student)));
}

void move_by_hand(World *world) {
  int from = draw_existing_class(world), to = draw_existing_class(world);
  int student = draw_student(world);
  if (!is_seated(world, from, student) || !can_seat(world, to, student)) return;
  run_move(world, from, to, student,
           format("UPDATE @roster SET @class = %Q %s", name_of(&world->classes, to),
                  where_seat(world, from, student)));
}

void transfer_by_hand(World *world) {
  int lop = draw_existing_class(world), from = draw_student(world), to = draw_student(world);
  if (!is_seated(world, lop, from) || is_seated(world, lop, to) || world->model->barred[to]) return;
  world->model->classes[lop].places[from].seated = false;
  world->model->classes[lop].places[to].seated = true;
  run_by_hand(world, format("UPDATE @roster SET @student = %Q %s", name_of(&world->students, to),
                            where_seat(world, lop, from)));
}

void edit_count_by_hand(World *world) {
  int lop = draw_existing_class(world);
  if (lop == NONE || world->model->classes[lop].cancelled) return;
  run_by_hand(world,
              adjust(world, lop, world->model->classes[lop].con_lai && draw(world, 2) ? -1 : 1));
}

/* Takes a student out of `member`, or puts them back. A foreign key takes their seats with them. */
void bar_student(World *world) {
  Model *model = world->model;
  int student = draw_student(world);
  bool is_worth_barring = waits_of(model, student) || one_in(world, 6);
  if (model->bar == NO_BAR || !(model->barred[student] ? one_in(world, 2) : is_worth_barring))
    return;
  model->barred[student] = !model->barred[student];
  if (model->bar != BY_TRIGGER)
    EACH_OF (lop, seats_of(model, student)) move_seat(model, lop, NONE, student);
  run_by_hand(world, format(model->barred[student] ? "DELETE FROM member WHERE id = %Q"
                                                   : "INSERT INTO member VALUES (%Q)",
                            name_of(&world->students, student)));
}

/* Every cached statement goes stale. */
void change_schema(World *world) {
  run_by_hand(world, draw(world, 2) ? "CREATE INDEX IF NOT EXISTS by_student ON @roster(@student)"
                                    : "DROP INDEX IF EXISTS by_student");
}
