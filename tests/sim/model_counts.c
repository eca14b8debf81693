/*
** What the model works out by counting: who has what, how much room is left, and which classes
** belong together.
*/
#include "model.h"

#include <stddef.h>

Set seats_of(const Model *model, int student) {
  Set set = 0;
  EACH (lop, CLASSES)
    if (model->classes[lop].places[student].seated) set |= ONLY(lop);
  return set;
}

Set holds_of(const Model *model, int student) {
  Set set = 0;
  EACH (lop, CLASSES)
    if (model->now < model->classes[lop].places[student].expires_at) set |= ONLY(lop);
  return set;
}

Set waits_of(const Model *model, int student) {
  Set set = 0;
  EACH (lop, CLASSES)
    if (model->classes[lop].places[student].ticket) set |= ONLY(lop);
  return set;
}

int count_in(const Model *model, int lop, Set (*classes_of)(const Model *, int)) {
  int count = 0;
  EACH (student, model->students) count += HAS(classes_of(model, student), lop);
  return count;
}

/* An expired hold counts until it is settled. */
int count_taken(const Model *model, int lop) {
  const Place *places = model->classes[lop].places;
  int taken = 0;
  EACH (student, model->students)
    taken += places[student].seated + (places[student].expires_at != 0);
  return taken;
}

/* What con_lai should be. */
int room_in(const Model *model, int lop) {
  const Class *class = &model->classes[lop];
  return model->initialised ? larger(0, class->capacity - count_taken(model, lop)) : class->con_lai;
}

/* What con_lai will be once the seats deleted by hand have come back. */
int con_lai_due(const Model *model, int lop) {
  const Class *class = &model->classes[lop];
  return larger(class->con_lai, smaller(room_in(model, lop), class->con_lai + class->freed));
}

int free_seats(const Model *model, int lop) {
  return smaller(room_in(model, lop), con_lai_due(model, lop));
}

bool has_lost_seats(const Model *model, int lop) {
  return con_lai_due(model, lop) < room_in(model, lop);
}

int position_of(const Model *model, int lop, int student) {
  const Place *places = model->classes[lop].places;
  int position = 0;
  if (!places[student].ticket) return 0;
  EACH (other, model->students)
    position += places[other].ticket && places[other].ticket <= places[student].ticket;
  return position;
}

const Row *row_of(const Model *model, RuleTable table, int lop) {
  EACH_ROW (row, model, table)
    if (row->lop == lop) return row;
  return NULL;
}

static int group_of(const Model *model, RuleTable table, int lop) {
  const Row *row = row_of(model, table, lop);
  return row ? row->group : NONE;
}

/* The classes of a pool or term. NONE gives those with no row. */
Set classes_in(const Model *model, RuleTable table, int group) {
  Set set = 0, listed = 0;
  EACH_ROW (row, model, table) {
    listed |= ONLY(row->lop);
    if (row->group == group) set |= ONLY(row->lop);
  }
  return group == NONE ? (ONLY(CLASSES) - 1) & ~listed : set;
}

Set classes_of_course(const Model *model, int course) {
  Set set = 0;
  EACH_ROW (row, model, SECTION)
    if (row->course == course) set |= ONLY(row->lop);
  return set;
}

Set classes_of_kind(const Model *model, int course, int kind) {
  Set set = 0;
  EACH_ROW (row, model, SECTION)
    if (row->course == course && row->kind == kind) set |= ONLY(row->lop);
  return set;
}

/* A NULL kind is one of its own, KINDS. */
Set kinds_of(const Model *model, Set classes) {
  Set kinds = 0;
  EACH_ROW (row, model, SECTION)
    if (HAS(classes, row->lop)) kinds |= ONLY(row->kind == NONE ? KINDS : row->kind);
  return kinds;
}

bool has_patterns(const Model *model, int course) {
  EACH_ROW (row, model, PATTERN)
    if (row->course == course) return true;
  return false;
}

Set term_of(const Model *model, int lop) {
  return classes_in(model, TERM, group_of(model, TERM, lop));
}

/* The other classes of the same course, kind and term. */
Set siblings_of(const Model *model, int lop) {
  const Row *section = row_of(model, SECTION, lop);
  if (!section) return 0;
  return classes_of_kind(model, section->course, section->kind) & term_of(model, lop) & ~ONLY(lop);
}

/* The limit that a class shares, or NULL. */
const Row *pool_of(const Model *model, int lop) {
  int pool = group_of(model, POOLED, lop);
  EACH_ROW (row, model, POOL)
    if (row->group == pool) return row;
  return NULL;
}

/* Negative if the pool is overfull. */
int room_in_pool(const Model *model, const Row *pool) {
  Set classes = classes_in(model, POOLED, pool->group);
  int room = pool->amount;
  EACH_OF (lop, classes) room -= count_taken(model, lop);
  return room;
}
