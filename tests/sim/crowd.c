/*
** Long queues, in the seeds that have a crowd. The extension remembers how far a queue is
** ineligible, and does so in other ways once many waiters are passed over or become eligible again.
*/
#include "world.h"

static bool has_crowd(const World *world) {
  return world->model->students == CROWD && world->model->initialised;
}

/* Dozens or hundreds of students make the same call. */
void run_crowd(World *world) {
  if (!has_crowd(world)) return;
  Call call = draw_call(world, draw(world, 2) ? WAIT : draw_function(world));
  call.student = draw(world, CROWD);
  run_for_many(world, call, draw(world, 2) ? CROWD : 30 + draw(world, 50));
}

static void crowd_into(World *world, Function function, int lop, int first, int count) {
  Call call = {.function = function, .student = first, .adds = {1, {lop}}};
  if (function == HOLD) call.seconds = MINUTE;
  run_for_many(world, call, count);
  compare_log(world);
}

/*
** Everyone waits for a class. Nearly all then get a seat or a hold in one that clashes with it, and
** are passed over when it has room. Then their holds end at once.
*/
void jam_queue(World *world) {
  int wanted = draw_existing_class(world), rival = draw_existing_class(world);
  if (!has_crowd(world) || wanted == NONE || rival == NONE || wanted == rival) return;
  make_clash(world, wanted, rival);
  resize(world, wanted, 0);
  resize(world, rival, 2 * CROWD);
  crowd_into(world, WAIT, wanted, 0, CROWD);
  int seated = draw(world, 80), holding = CROWD - seated - 1 - draw(world, 30);
  crowd_into(world, HOLD, rival, seated, holding);
  crowd_into(world, ENROLL, rival, 0, seated + 1);
  resize(world, wanted, 80 + draw(world, CROWD));
  int later = world->model->now + MINUTE, client = world->script.on;
  EACH (on, CLIENTS) set_clock(world, on, later);
  use_connection(world, client);
  sweep(world);
}
