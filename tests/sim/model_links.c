/*
** Linked classes in the model: could a student take everything that a class needs beside it?
*/
#include "model.h"

/* The other classes of the same course and term, if anything links that course's classes. */
Set linked_to(const Model *model, int lop) {
  const Row *section = row_of(model, SECTION, lop);
  if (!section) return 0;
  bool linked = has_patterns(model, section->course);
  Set classes = classes_of_course(model, section->course) & term_of(model, lop);
  EACH_ROW (row, model, SECTION)
    linked |= row->course == section->course && (row->other != NONE || row->needs);
  return linked ? classes & ~ONLY(lop) : 0;
}

typedef struct {
  const Model *model;
  int lop, student;
  bool moving; /* they may leave classes of the course */
} Quest;

static bool may_take(const Quest *quest, Set classes, Set leaving) {
  const Model *model = quest->model;
  Set seats = seats_of(model, quest->student), own = seats | holds_of(model, quest->student);
  Change change = {.student = quest->student,
                   .drops = (quest->moving ? leaving : 0) & own & ~classes &
                            ~model->shielded[quest->student],
                   .adds = classes & ~seats};
  EACH_OF (lop, classes) {
    if (!model->classes[lop].exists) return false;
    change.order.classes[change.order.count++] = lop;
  }
  return judge(model, &change).outcome == ENROLLED;
}

static bool can_grow(const Quest *quest, Set classes);

/* Tries each class of the section's course that has the first of `kinds`. */
static bool can_add_kind(const Quest *quest, Set classes, const Row *section, Set kinds) {
  int kind = 0;
  while (!HAS(kinds, kind)) kind++;
  Set choices =
      classes_of_kind(quest->model, section->course, kind) & term_of(quest->model, section->lop);
  EACH_OF (lop, choices)
    if (can_grow(quest, classes | ONLY(lop))) return true;
  return false;
}

static bool can_grow(const Quest *quest, Set classes) {
  const Model *model = quest->model;
  EACH_ROW (row, model, SECTION) {
    if (!HAS(classes & ~seats_of(model, quest->student), row->lop)) continue;
    if (row->other != NONE && !HAS(classes, row->other))
      return can_grow(quest, classes | ONLY(row->other));
    Set kinds = kinds_of(model, classes & (linked_to(model, row->lop) | ONLY(row->lop)));
    if (row->needs & ~kinds) return can_add_kind(quest, classes, row, row->needs & ~kinds);
  }
  const Row *section = row_of(model, SECTION, quest->lop);
  if (!section) return may_take(quest, classes, 0);
  Set course = linked_to(model, quest->lop) | ONLY(quest->lop),
      kinds = kinds_of(model, classes & course);
  bool whole = !has_patterns(model, section->course);
  EACH_ROW (row, model, PATTERN) {
    if (row->course != section->course || (kinds & ~row->needs)) continue;
    if (kinds == row->needs)
      whole = true;
    else if (can_add_kind(quest, classes, section, row->needs & ~kinds))
      return true;
  }
  return whole && (may_take(quest, classes, siblings_of(model, quest->lop)) ||
                   may_take(quest, classes, course));
}

/* A permit may let the class be taken alone. */
bool can_add_with_links(const Model *model, int lop, int student) {
  Quest quest = {model, lop, student, false};
  return !HAS(seats_of(model, student), lop) &&
         (may_take(&quest, ONLY(lop), 0) || can_grow(&quest, ONLY(lop)));
}

bool can_complete(const Model *model, int lop, int student) {
  return can_grow(&(Quest){model, lop, student, true}, ONLY(lop));
}
