/*
** What the registrar's calls and statements do in the model.
*/
#include "model.h"

#include <limits.h>

static Origin noted(Note note) {
  return (Origin){NONE, .note = note};
}

static void settle_class(Model *model, int lop) {
  settle(model, &(Agenda){1, {lop}});
}

void model_init(Model *model) {
  if (model->initialised) return;
  EACH (lop, CLASSES)
    model->classes[lop].capacity = model->classes[lop].con_lai + count_in(model, lop, seats_of);
  model->initialised = true;
}

int model_sweep(Model *model) {
  Agenda agenda = {0};
  EACH (lop, CLASSES) put_on(&agenda, lop);
  return settle(model, &agenda);
}

int model_repair(Model *model) {
  Agenda agenda = {0};
  EACH (lop, CLASSES) {
    Note note = {MENDED, model->classes[lop].con_lai, room_in(model, lop)};
    if (!model->classes[lop].exists || note.from == note.to) continue;
    recount(model, lop, 0);
    log_event(model, LOG_REPAIRED, lop, NONE, noted(note));
    put_on(&agenda, lop);
  }
  int mended = agenda.count;
  settle(model, &agenda);
  return mended;
}

static void close_class(Model *model, int lop, int heir, Agenda *agenda) {
  Class *class = &model->classes[lop];
  if (!class->cancelled)
    log_event(model, LOG_CAPACITY, lop, NONE, noted((Note){EMPTIED, class->capacity, heir}));
  *class = (Class){.exists = true, .cancelled = model->initialised};
  put_on(agenda, lop);
}

int model_cancel(Model *model, int lop) {
  Agenda agenda = {0};
  int affected = 0;
  expire(model, lop);
  int first = model->event_count;
  EACH (student, model->students) {
    Place *place = &model->classes[lop].places[student];
    if (!place->seated && !place->expires_at && !place->ticket) continue;
    Note note = {place->seated ? HAD_SEAT : place->expires_at ? HAD_HOLD : HAD_WAIT, 0, 0};
    *place = (Place){0};
    affected++;
    log_event(model, LOG_CANCELLED, lop, student, noted(note));
    EACH_OF (other, waits_of(model, student)) put_on(&agenda, other);
  }
  allow_any_order(model, first);
  close_class(model, lop, NONE, &agenda);
  settle(model, &agenda);
  return affected;
}

/* Who leaves next: seats, then holds, then waiters. Only the waiters' order is laid down. */
static int next_to_move(const Model *model, int lop, const Merge *merge, const bool *asked) {
  int next = NONE, lowest = INT_MAX;
  EACH (student, model->students) {
    const Place *place = &model->classes[lop].places[student];
    int rank = place->seated       ? merge->turns[student]
               : place->expires_at ? CROWD + merge->turns[student]
                                   : 2 * CROWD + place->ticket;
    if (asked[student] || rank == 2 * CROWD || rank >= lowest) continue;
    lowest = rank;
    next = student;
  }
  return next;
}

static Answer move_student(Model *model, int old, int new, int student, Agenda *agenda) {
  Place from = model->classes[old].places[student], to = model->classes[new].places[student];
  Change change = {.student = student,
                   .drops = ONLY(old),
                   .adds = ONLY(new),
                   .order = {1, {new}},
                   .holding = !from.seated,
                   .ignored = ONLY(CLOSED)};
  Place gain = {.seated = from.seated};
  Origin origin = noted((Note){MERGED, old, new});
  Outcome outcome = CHANGED;
  if (from.seated || from.expires_at) {
    if (!from.seated) gain = (Place){.offered = from.offered, .expires_at = from.expires_at};
    if (to.seated || (to.expires_at && !from.seated)) change.adds = 0;
    Change judged = change;
    if (!from.seated && from.offered && change.adds) {
      judged.drops |= left_behind(model, new, student);
      judged.holding = false;
      judged.ignored |= ONLY(INCOMPLETE);
    }
    Answer verdict = judge(model, &judged);
    if (verdict.outcome != ENROLLED) return verdict;
    origin.permitted = verdict.permitted;
  } else {
    outcome = to.seated       ? ALREADY_ENROLLED
              : to.expires_at ? HELD
              : to.ticket     ? ALREADY_WAITLISTED
                              : WAITLISTED;
    gain.ticket = ++model->tickets;
    if (outcome != WAITLISTED) change.adds = 0;
  }
  apply(model, &(List){1, {old}}, &change, gain, origin, agenda);
  return answer_of(outcome, new);
}

void model_merge(Model *model, int old, int new, Merge *merge) {
  static Model before;
  bool asked[CROWD] = {0};
  merge->count = 0;
  merge->answer = answer_of(model->classes[new].cancelled ? CLOSED : CHANGED, new);
  if (merge->answer.outcome == CLOSED) return;
  copy_model(&before, model);
  model->closing = ONLY(old);
  Agenda agenda = {2, {old, new}};
  settle(model, &agenda);
  for (int student; (student = next_to_move(model, old, merge, asked)) != NONE;) {
    asked[student] = true;
    Answer answer = move_student(model, old, new, student, &agenda);
    merge->moves[merge->count++] = (Move){student, answer.outcome};
    bool refused = answer.outcome >= BLOCKED && answer.outcome <= RESERVED;
    if (refused && merge->answer.outcome == CHANGED) merge->answer = answer;
  }
  if (merge->answer.outcome != CHANGED) {
    copy_model(model, &before);
    return;
  }
  close_class(model, old, new, &agenda);
  put_on(&agenda, new);
  settle(model, &agenda);
  model->closing = 0;
}

void model_add_class(Model *model, int lop, int capacity) {
  model->classes[lop] = (Class){.exists = true, .capacity = capacity, .con_lai = capacity};
  log_event(model, LOG_CAPACITY, lop, NONE, noted((Note){RESIZED, NONE, capacity}));
}

/* Returns false, having changed nothing, if the new capacity is an error. */
bool model_resize(Model *model, int lop, int capacity) {
  Class *class = &model->classes[lop];
  if (!model->initialised) {
    int enrolled = count_in(model, lop, seats_of);
    if (capacity >= enrolled) class->con_lai = capacity - enrolled;
    return capacity >= enrolled;
  }
  settle_class(model, lop);
  if (capacity == class->capacity && !class->cancelled) return true;
  class->cancelled = false;
  int withheld = withheld_seats(model, lop);
  log_event(model, LOG_CAPACITY, lop, NONE, noted((Note){RESIZED, class->capacity, capacity}));
  class->capacity = capacity;
  recount(model, lop, withheld);
  settle_class(model, lop);
  return true;
}

/* Returns false, having changed nothing, if someone is in the class. */
bool model_remove_class(Model *model, int lop) {
  if (count_in(model, lop, seats_of) || count_in(model, lop, holds_of) ||
      count_in(model, lop, waits_of))
    return false;
  expire(model, lop);
  model->classes[lop] = (Class){0};
  EACH (table, DEBT)
    EACH (slot, RULE_ROWS)
      if (model->rules[table][slot].lop == lop) model->rules[table][slot].used = false;
  log_event(model, LOG_REMOVED, lop, NONE, (Origin){.request = NONE});
  return true;
}

void model_rename(Model *model, int old, int new) {
  model->classes[new] = model->classes[old];
  model->classes[old] = (Class){0};
  EACH (table, DEBT)
    EACH (slot, RULE_ROWS) {
      Row *row = &model->rules[table][slot];
      if (row->lop == old) row->lop = new;
      if (table == SECTION && row->other == old) row->other = new;
    }
  log_event(model, LOG_RENAMED, new, NONE, noted((Note){RENAMED, old, new}));
}
