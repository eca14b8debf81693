/*
** The model's ledger: how seats, holds and queues change, and what the log then says. Settling a
** class always examines its whole queue.
*/
#include "model.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_OFFER_SECONDS = 24 * 60 * 60 };

void put_on(Agenda *agenda, int lop) {
  EACH (index, agenda->count)
    if (agenda->classes[index] == lop) return;
  agenda->classes[agenda->count++] = lop;
}

void log_event(Model *model, EventKind kind, int lop, int student, Origin origin) {
  if (!model->initialised) return;
  assert(model->event_count < EVENTS);
  model->events[model->event_count++] = (Event){.kind = (int16_t)kind,
                                                .lop = (int16_t)lop,
                                                .student = (int16_t)student,
                                                .request = (int16_t)origin.request,
                                                .actor = (int16_t)model->actor,
                                                .permitted = origin.permitted,
                                                .note = origin.note};
}

/* The reference does not order the rows logged since `first`. */
void allow_any_order(Model *model, int first) {
  if (model->event_count - first < 2) return;
  for (int index = first; index < model->event_count; index++)
    model->events[index].any_order = true;
}

Origin origin_of(int request, const Answer *verdict) {
  return (Origin){request, .permitted = verdict->permitted};
}

void catch_up(Model *model, int lop) {
  if (con_lai_due(model, lop) > model->classes[lop].con_lai) model->grown |= ONLY(lop);
  model->classes[lop].con_lai = con_lai_due(model, lop);
  model->classes[lop].freed = 0;
}

int withheld_seats(const Model *model, int lop) {
  return room_in(model, lop) - free_seats(model, lop);
}

/* Brings con_lai into line with a changed class, still withholding what a hand edit withheld. */
void recount(Model *model, int lop, int withheld) {
  int con_lai = larger(0, room_in(model, lop) - withheld);
  if (con_lai > model->classes[lop].con_lai) model->grown |= ONLY(lop);
  model->classes[lop].con_lai = con_lai;
  model->classes[lop].freed = 0;
}

static void set_place(Model *model, int lop, int student, Place place) {
  Class *class = &model->classes[lop];
  Place old = class->places[student];
  int withheld = withheld_seats(model, lop);
  if (!model->initialised) class->con_lai += old.seated - place.seated;
  class->places[student] = place;
  if (old.seated || old.expires_at || place.seated || place.expires_at)
    recount(model, lop, withheld);
}

/* A permit is not noted on a wait or hold that ends. */
static Origin without_permits(Origin origin) {
  return (Origin){origin.request, .note = origin.note};
}

static void end_wait(Model *model, int lop, int student, Origin origin) {
  Place *place = &model->classes[lop].places[student];
  place->ticket = 0;
  place->skipped = false;
  log_event(model, LOG_LEFT, lop, student, without_permits(origin));
}

void give_up(Model *model, int lop, int student, Origin origin, Agenda *agenda) {
  Place place = model->classes[lop].places[student];
  if (place.seated) log_event(model, LOG_DROPPED, lop, student, origin);
  if (place.expires_at) log_event(model, LOG_RELEASED, lop, student, without_permits(origin));
  if (place.ticket) end_wait(model, lop, student, origin);
  set_place(model, lop, student, (Place){0});
  if (place.seated || place.expires_at) put_on(agenda, lop);
}

static EventKind event_of(Place gain, Origin origin) {
  if (gain.ticket) return LOG_WAITLISTED;
  if (origin.queued) return gain.seated ? LOG_PROMOTED : LOG_OFFERED;
  return gain.seated ? LOG_ENROLLED : LOG_HELD;
}

/* Carries out a change that was judged. `drops` orders its drops, and each add becomes `gain`. */
void apply(Model *model, const List *drops, const Change *change, Place gain, Origin origin,
           Agenda *agenda) {
  int student = change->student;
  Set unlisted = change->drops, adds = change->adds, rivals = 0;
  bool changes_timetable =
      (adds && !gain.ticket) || (unlisted & (seats_of(model, student) | holds_of(model, student)));
  EACH (index, drops->count) {
    int lop = drops->classes[index];
    if (HAS(unlisted, lop)) give_up(model, lop, student, origin, agenda);
    unlisted &= ~ONLY(lop);
  }
  int first = model->event_count;
  EACH_OF (lop, unlisted) give_up(model, lop, student, origin, agenda);
  allow_any_order(model, first);
  EACH (index, change->order.count) {
    int lop = change->order.classes[index];
    if (!HAS(adds, lop)) continue;
    adds &= ~ONLY(lop);
    set_place(model, lop, student, gain);
    log_event(model, event_of(gain, origin), lop, student, origin);
    if (gain.seated && origin.note.kind != MERGED) rivals |= siblings_of(model, lop);
  }
  first = model->event_count;
  EACH_OF (lop, rivals & waits_of(model, student)) end_wait(model, lop, student, origin);
  allow_any_order(model, first);
  if (changes_timetable)
    EACH_OF (lop, waits_of(model, student)) put_on(agenda, lop);
}

/* The seats and holds that a student leaves on moving to `lop`. */
Set left_behind(const Model *model, int lop, int student) {
  return siblings_of(model, lop) & (seats_of(model, student) | holds_of(model, student)) &
         ~model->shielded[student];
}

Change move_to(const Model *model, int lop, int student) {
  return (Change){.student = student,
                  .drops = left_behind(model, lop, student),
                  .adds = ONLY(lop),
                  .order = {1, {lop}},
                  .ignored = ONLY(INCOMPLETE)};
}

bool leaves_incomplete(const Model *model, Change change) {
  change.ignored = ~ONLY(INCOMPLETE);
  return judge(model, &change).outcome == INCOMPLETE;
}

bool is_eligible(const Model *model, int lop, int student) {
  Change change = move_to(model, lop, student);
  return judge(model, &change).outcome == ENROLLED &&
         (!leaves_incomplete(model, change) || can_complete(model, lop, student));
}

/* A foreign key also stops the holds that could never be confirmed. */
bool rejects(const Model *model, int student, Place gain) {
  return model->barred[student] && (gain.seated || model->bar != BY_TRIGGER);
}

/* A preview cannot fire a trigger, so it goes by what the trigger did last. */
static bool is_rejected(const Model *model, int lop, int student, Place gain) {
  if (model->previewing && model->bar == BY_TRIGGER)
    return model->classes[lop].places[student].skipped;
  return rejects(model, student, gain);
}

/* Gives an eligible waiter a seat or an offer. False if the user's schema rejects them. */
bool promote(Model *model, int lop, int student, int request, Agenda *agenda) {
  Change change = move_to(model, lop, student);
  Place gain = {0}, *place = &model->classes[lop].places[student];
  gain.offered = model->offer_seconds || leaves_incomplete(model, change);
  gain.seated = !gain.offered;
  if (is_rejected(model, lop, student, gain)) {
    if (!place->skipped)
      log_event(model, LOG_SKIPPED, lop, student, (Origin){NONE, .note = {CAUSE, 0, 0}});
    place->skipped = true;
    return false;
  }
  if (gain.seated) change.ignored = 0;
  Answer verdict = judge(model, &change);
  if (gain.offered) {
    int seconds = model->offer_seconds ? model->offer_seconds : DEFAULT_OFFER_SECONDS;
    gain.expires_at = last_chance(model, change, model->now + seconds);
    change.drops = 0;
  }
  Origin origin = {request, .permitted = verdict.permitted, .queued = true};
  apply(model, &(List){0}, &change, gain, origin, agenda);
  return true;
}

bool has_expired(const Model *model, int lop, int student) {
  int expires_at = model->classes[lop].places[student].expires_at;
  return expires_at && expires_at <= model->now;
}

static int first_expired(const Model *model, int lop) {
  const Place *places = model->classes[lop].places;
  int first = NONE;
  EACH (student, model->students)
    if (has_expired(model, lop, student) &&
        (first == NONE || places[student].expires_at < places[first].expires_at))
      first = student;
  return first;
}

int expire(Model *model, int lop) {
  int count = 0;
  for (int student; (student = first_expired(model, lop)) != NONE; count++) {
    set_place(model, lop, student, (Place){.seated = model->classes[lop].places[student].seated});
    log_event(model, LOG_EXPIRED, lop, student, (Origin){.request = NONE});
  }
  return count;
}

typedef struct {
  int lop, student, ticket;
} Waiter;

static int compare_tickets(const void *one, const void *other) {
  return ((const Waiter *)one)->ticket - ((const Waiter *)other)->ticket;
}

/* Promotes whoever is eligible and has waited longest in a class with room; false if nobody is. */
static bool promote_next(Model *model, Set classes, Agenda *agenda) {
  Waiter waiters[CLASSES * CROWD];
  int count = 0;
  EACH_OF (lop, classes & ~model->closing) {
    if (free_seats(model, lop) == 0) continue;
    EACH (student, model->students) {
      int ticket = model->classes[lop].places[student].ticket;
      if (ticket) waiters[count++] = (Waiter){lop, student, ticket};
    }
  }
  qsort(waiters, (size_t)count, sizeof *waiters, compare_tickets);
  EACH (index, count) {
    int lop = waiters[index].lop, student = waiters[index].student;
    if (model->classes[lop].places[student].seated)
      end_wait(model, lop, student, (Origin){.request = NONE});
    else if (is_eligible(model, lop, student) && promote(model, lop, student, NONE, agenda)) {
      model->promoted[student] |= ONLY(lop);
      return true;
    }
  }
  return false;
}

static bool has_seat_for_waiters(const Model *model, int lop) {
  return free_seats(model, lop) > 0 && count_in(model, lop, waits_of) > 0;
}

/* After a class's walk: linked classes may be what its waiters lack, and it what theirs do. */
static int wake_linked(Model *model, int lop, Agenda *agenda) {
  Set linked = linked_to(model, lop);
  bool grown = HAS(model->grown, lop) && free_seats(model, lop) > 0;
  int count = 0;
  model->grown &= ~ONLY(lop);
  EACH_ROW (row, model, SECTION) {
    if (!HAS(linked, row->lop)) continue;
    int expired = has_seat_for_waiters(model, lop) ? expire(model, row->lop) : 0;
    bool owed = con_lai_due(model, row->lop) > model->classes[row->lop].con_lai;
    if (expired || (owed && has_seat_for_waiters(model, lop)) ||
        (grown && has_seat_for_waiters(model, row->lop)))
      put_on(agenda, row->lop);
    count += expired;
  }
  return count;
}

/* Works through the agenda, and returns the number of holds expired plus waiters promoted. */
int settle(Model *model, Agenda *agenda) {
  int count = 0;
  while (agenda->count > 0) {
    int first = agenda->classes[0], logged = model->event_count;
    memmove(agenda->classes, agenda->classes + 1, (size_t)--agenda->count * sizeof(int));
    if (!model->classes[first].exists) continue;
    const Row *pool = pool_of(model, first);
    Set classes = pool ? classes_in(model, POOLED, pool->group) : ONLY(first);
    catch_up(model, first);
    EACH_OF (lop, classes) count += expire(model, lop);
    if (pool) allow_any_order(model, logged);
    while (promote_next(model, classes, agenda)) count++;
    EACH_OF (lop, classes) count += wake_linked(model, lop, agenda);
  }
  return count;
}
