/*
** The model's ledger: what each call of docs/reference.md does to seats, holds, queues, request
** ids and the log. Settling a class always examines its whole queue.
*/
#include "model.h"

#include <assert.h>
#include <string.h>

enum { DEFAULT_OFFER_SECONDS = 24 * 60 * 60 };

/* The classes still to be settled, first in first out, each listed once. */
typedef struct {
  int count;
  int classes[CLASSES];
} Agenda;

static void put_on(Agenda *agenda, int lop) {
  EACH (index, agenda->count)
    if (agenda->classes[index] == lop) return;
  agenda->classes[agenda->count++] = lop;
}

static Set set_of(const List *list) {
  Set set = 0;
  EACH (index, list->count) set |= ONLY(list->classes[index]);
  return set;
}

static void log_event(Model *model, EventKind kind, int lop, int student, int request) {
  if (!model->initialised) return;
  assert(model->event_count < EVENTS);
  model->events[model->event_count++] =
      (Event){(int8_t)kind, (int8_t)lop, (int8_t)student, (int8_t)request, false};
}

/* The reference does not order the rows logged since `first`. */
static void allow_any_order(Model *model, int first) {
  if (model->event_count - first < 2) return;
  for (int index = first; index < model->event_count; index++)
    model->events[index].any_order = true;
}

void catch_up(Model *model, int lop) {
  model->classes[lop].con_lai = con_lai_due(model, lop);
  model->classes[lop].freed = 0;
}

static int withheld_seats(const Model *model, int lop) {
  return room_in(model, lop) - free_seats(model, lop);
}

/* Brings con_lai into line with a changed class, still withholding what a hand edit withheld. */
static void recount(Model *model, int lop, int withheld) {
  int room = room_in(model, lop);
  model->classes[lop].con_lai = room > withheld ? room - withheld : 0;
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

int position_of(const Model *model, int lop, int student) {
  const Place *places = model->classes[lop].places;
  int position = 0;
  EACH (other, STUDENTS)
    position += places[other].ticket && places[other].ticket <= places[student].ticket;
  return position;
}

static void end_wait(Model *model, int lop, int student, int request) {
  model->classes[lop].places[student].ticket = 0;
  log_event(model, LOG_LEFT, lop, student, request);
}

static void give_up(Model *model, int lop, int student, int request, Agenda *agenda) {
  Place place = model->classes[lop].places[student];
  if (place.seated) log_event(model, LOG_DROPPED, lop, student, request);
  if (place.expires_at) log_event(model, LOG_RELEASED, lop, student, request);
  if (place.ticket) log_event(model, LOG_LEFT, lop, student, request);
  set_place(model, lop, student, (Place){0});
  if (place.seated || place.expires_at) put_on(agenda, lop);
}

/* Carries out a change that was judged: `call` gives the order, `gain` what each add becomes. */
static void apply(Model *model, const Call *call, const Change *change, Place gain, EventKind kind,
                  Agenda *agenda) {
  int student = change->student;
  Set drops = change->drops, adds = change->adds, rivals = 0;
  EACH (index, call->drops.count) {
    int lop = call->drops.classes[index];
    if (HAS(drops, lop)) give_up(model, lop, student, call->request, agenda);
    drops &= ~ONLY(lop);
  }
  int first = model->event_count;
  EACH_OF (lop, drops) give_up(model, lop, student, call->request, agenda);
  allow_any_order(model, first);
  EACH (index, call->adds.count) {
    int lop = call->adds.classes[index];
    if (!HAS(adds, lop)) continue;
    adds &= ~ONLY(lop);
    set_place(model, lop, student, gain);
    log_event(model, kind, lop, student, call->request);
    if (gain.seated) rivals |= siblings_of(model, lop);
  }
  first = model->event_count;
  EACH_OF (lop, rivals & waits_of(model, student)) end_wait(model, lop, student, call->request);
  allow_any_order(model, first);
  EACH_OF (lop, waits_of(model, student)) put_on(agenda, lop);
}

/* The seats and holds that a student leaves on moving to `lop`. */
static Set left_behind(const Model *model, int lop, int student) {
  return siblings_of(model, lop) & (seats_of(model, student) | holds_of(model, student));
}

static Change move_to(const Model *model, int lop, int student) {
  return (Change){.student = student,
                  .drops = left_behind(model, lop, student),
                  .adds = ONLY(lop),
                  .ignored = ONLY(INCOMPLETE)};
}

static bool leaves_incomplete(const Model *model, Change change) {
  change.ignored = ~ONLY(INCOMPLETE);
  return judge(model, &change).outcome == INCOMPLETE;
}

/* The first waiter who is eligible, or whom a hand-written client has seated already. */
static int next_waiter(const Model *model, int lop) {
  const Place *places = model->classes[lop].places;
  int first = NONE;
  EACH (student, STUDENTS) {
    if (!places[student].ticket) continue;
    if (first != NONE && places[first].ticket < places[student].ticket) continue;
    Change change = move_to(model, lop, student);
    if (places[student].seated || judge(model, &change).outcome == ENROLLED) first = student;
  }
  return first;
}

static void promote(Model *model, int lop, int student, int request, Agenda *agenda) {
  Call call = {.adds = {1, {lop}}, .request = request};
  Change change = move_to(model, lop, student);
  if (model->offer_seconds || leaves_incomplete(model, change)) {
    int seconds = model->offer_seconds ? model->offer_seconds : DEFAULT_OFFER_SECONDS;
    Place offer = {.offered = true, .expires_at = last_chance(model, change, model->now + seconds)};
    change.drops = 0;
    apply(model, &call, &change, offer, LOG_OFFERED, agenda);
  } else {
    apply(model, &call, &change, (Place){.seated = true}, LOG_PROMOTED, agenda);
  }
}

static bool has_expired(const Model *model, int lop, int student) {
  int expires_at = model->classes[lop].places[student].expires_at;
  return expires_at && expires_at <= model->now;
}

static int first_expired(const Model *model, int lop) {
  const Place *places = model->classes[lop].places;
  int first = NONE;
  EACH (student, STUDENTS)
    if (has_expired(model, lop, student) &&
        (first == NONE || places[student].expires_at < places[first].expires_at))
      first = student;
  return first;
}

static int expire(Model *model, int lop) {
  int count = 0;
  for (int student; (student = first_expired(model, lop)) != NONE; count++) {
    set_place(model, lop, student, (Place){.seated = model->classes[lop].places[student].seated});
    log_event(model, LOG_EXPIRED, lop, student, NONE);
  }
  return count;
}

/* Works through the agenda, and returns the number of holds expired plus waiters promoted. */
static int settle(Model *model, Agenda *agenda) {
  int count = 0;
  while (agenda->count > 0) {
    int lop = agenda->classes[0];
    memmove(agenda->classes, agenda->classes + 1, (size_t)--agenda->count * sizeof(int));
    catch_up(model, lop);
    count += expire(model, lop);
    for (int student; free_seats(model, lop) > 0 && (student = next_waiter(model, lop)) != NONE;) {
      if (model->classes[lop].places[student].seated) {
        end_wait(model, lop, student, NONE);
      } else {
        promote(model, lop, student, NONE, agenda);
        count++;
      }
    }
  }
  return count;
}

static int settle_class(Model *model, int lop) {
  return settle(model, &(Agenda){1, {lop}});
}

static void settle_before(Model *model, const Call *call) {
  Agenda agenda = {0};
  EACH (index, call->drops.count) put_on(&agenda, call->drops.classes[index]);
  EACH (index, call->adds.count) put_on(&agenda, call->adds.classes[index]);
  EACH (lop, CLASSES)
    if (HAS(waits_of(model, call->student), lop) || has_expired(model, lop, call->student))
      put_on(&agenda, lop);
  settle(model, &agenda);
}

static Answer refusal_of(Outcome outcome, Set classes) {
  Answer answer = answer_of(outcome, NONE);
  EACH_OF (lop, classes) answer.blame[lop] = ONLY(WITH_NOTHING);
  return answer;
}

static Answer answer_with_place(const Model *model, Outcome outcome, int lop, int student) {
  Answer answer = answer_of(outcome, lop);
  answer.position = position_of(model, lop, student);
  answer.ticket = model->classes[lop].places[student].ticket;
  answer.expires_at = model->classes[lop].places[student].expires_at;
  return answer;
}

static Answer call_hold(Model *model, const Call *call, Agenda *agenda) {
  int lop = call->adds.classes[0];
  if (!HAS(holds_of(model, call->student), lop)) {
    Change change = {.student = call->student, .adds = ONLY(lop), .holding = true};
    Answer verdict = judge(model, &change);
    if (verdict.outcome != ENROLLED) return verdict;
    Place hold = {.expires_at = last_chance(model, change, model->now + call->seconds)};
    apply(model, call, &change, hold, LOG_HELD, agenda);
  }
  return answer_with_place(model, HELD, lop, call->student);
}

static Answer call_wait(Model *model, const Call *call, Agenda *agenda) {
  int lop = call->adds.classes[0], student = call->student;
  if (HAS(waits_of(model, student), lop))
    return answer_with_place(model, ALREADY_WAITLISTED, lop, student);
  Change change = move_to(model, lop, student);
  Answer verdict = judge(model, &change);
  if (verdict.outcome < FULL) return verdict;
  if (verdict.outcome == ENROLLED && !leaves_incomplete(model, change)) {
    apply(model, call, &change, (Place){.seated = true}, LOG_ENROLLED, agenda);
    return answer_of(ENROLLED, lop);
  }
  if (!HAS(holds_of(model, student), lop)) {
    change.drops = 0;
    apply(model, call, &change, (Place){.ticket = ++model->tickets}, LOG_WAITLISTED, agenda);
    if (verdict.outcome == ENROLLED) promote(model, lop, student, call->request, agenda);
  }
  return answer_with_place(model, WAITLISTED, lop, student);
}

static Answer call_change(Model *model, const Call *call, Change *change, Agenda *agenda) {
  static const Outcome success[FUNCTIONS] = {
      [ENROLL] = ENROLLED, [UNENROLL] = DROPPED, [SWAP] = CHANGED,
      [ALL] = ENROLLED,    [CHANGE] = CHANGED,
  };
  EACH_OF (lop, change->adds)
    if (model->classes[lop].places[call->student].offered)
      change->drops |= left_behind(model, lop, call->student) & ~set_of(&call->adds);
  Answer verdict = judge(model, change);
  if (verdict.outcome != ENROLLED) return verdict;
  apply(model, call, change, (Place){.seated = true}, LOG_ENROLLED, agenda);
  return answer_of(success[call->function],
                   call->adds.count ? call->adds.classes[0] : call->drops.classes[0]);
}

static Answer decide(Model *model, const Call *call, Agenda *agenda) {
  int student = call->student;
  Set drops = set_of(&call->drops), adds = set_of(&call->adds), missing = 0;
  EACH_OF (lop, drops | adds)
    if (!model->classes[lop].exists) missing |= ONLY(lop);
  if (missing) return refusal_of(NO_SUCH_CLASS, missing);

  Set seats = seats_of(model, student);
  Set absent = drops & ~(seats | holds_of(model, student) | waits_of(model, student));
  if (absent) return refusal_of(NOT_ENROLLED, absent);

  Set taken = adds & ~drops & seats;
  if (call->function == ALL ? taken == adds : taken != 0)
    return refusal_of(ALREADY_ENROLLED, taken);
  if (call->function == HOLD) return call_hold(model, call, agenda);
  if (call->function == WAIT) return call_wait(model, call, agenda);
  Change change = {.student = student, .drops = drops & ~adds, .adds = adds & ~drops & ~taken};
  return call_change(model, call, &change, agenda);
}

static bool same_list(const List *one, const List *other) {
  return one->count == other->count &&
         memcmp(one->classes, other->classes, (size_t)one->count * sizeof(int)) == 0;
}

static Answer replay(const Model *model, const Request *first, const Call *call) {
  if (first->call.function != call->function || first->call.student != call->student ||
      first->call.seconds != call->seconds || !same_list(&first->call.drops, &call->drops) ||
      !same_list(&first->call.adds, &call->adds))
    return answer_of(INVALID, NONE);
  Answer answer = first->answer;
  answer.replayed = true;
  if (answer.outcome == ALREADY_WAITLISTED) {
    int lop = call->adds.classes[0];
    bool still_waiting = model->classes[lop].places[call->student].ticket == answer.ticket;
    answer.position = still_waiting ? position_of(model, lop, call->student) : 0;
  }
  return answer;
}

Answer model_call(Model *model, const Call *call) {
  bool needs_ledger = call->function == HOLD || call->function == WAIT || call->request != NONE;
  if (needs_ledger && !model->initialised) return answer_of(INVALID, NONE);
  if (call->drops.count + call->adds.count == 0) return answer_of(INVALID, NONE);
  if (call->request != NONE && model->requests[call->request].used)
    return replay(model, &model->requests[call->request], call);

  Agenda agenda = {0};
  settle_before(model, call);
  Answer answer = decide(model, call, &agenda);
  settle(model, &agenda);
  if (call->request != NONE)
    model->requests[call->request] = (Request){true, model->now, *call, answer};
  return answer;
}

void model_init(Model *model) {
  if (model->initialised) return;
  EACH (lop, CLASSES)
    model->classes[lop].capacity = model->classes[lop].con_lai + count_in(model, lop, seats_of);
  model->initialised = true;
}

int model_remaining(const Model *model, int lop) {
  Model future = *model;
  settle_class(&future, lop);
  return free_seats(&future, lop);
}

int model_sweep(Model *model) {
  Agenda agenda = {0};
  EACH (lop, CLASSES) put_on(&agenda, lop);
  return settle(model, &agenda);
}

bool has_lost_seats(const Model *model, int lop) {
  return con_lai_due(model, lop) < room_in(model, lop);
}

int model_repair(Model *model) {
  Agenda agenda = {0};
  EACH (lop, CLASSES) {
    if (!model->classes[lop].exists || con_lai_due(model, lop) == room_in(model, lop)) continue;
    recount(model, lop, 0);
    log_event(model, LOG_REPAIRED, lop, NONE, NONE);
    put_on(&agenda, lop);
  }
  int mended = agenda.count;
  settle(model, &agenda);
  return mended;
}

int model_cancel(Model *model, int lop) {
  Agenda agenda = {0};
  int affected = 0;
  expire(model, lop);
  int first = model->event_count;
  EACH (student, STUDENTS) {
    Place *place = &model->classes[lop].places[student];
    if (!place->seated && !place->expires_at && !place->ticket) continue;
    *place = (Place){0};
    affected++;
    log_event(model, LOG_CANCELLED, lop, student, NONE);
    EACH_OF (other, waits_of(model, student)) put_on(&agenda, other);
  }
  allow_any_order(model, first);
  if (!model->classes[lop].cancelled) log_event(model, LOG_CAPACITY, lop, NONE, NONE);
  model->classes[lop] = (Class){.exists = true, .cancelled = model->initialised};
  settle(model, &agenda);
  return affected;
}

void model_add_class(Model *model, int lop, int capacity) {
  model->classes[lop] = (Class){.exists = true, .capacity = capacity, .con_lai = capacity};
  log_event(model, LOG_CAPACITY, lop, NONE, NONE);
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
  class->capacity = capacity;
  recount(model, lop, withheld);
  log_event(model, LOG_CAPACITY, lop, NONE, NONE);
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
  EACH (table, RULE_TABLES)
    EACH (slot, RULE_ROWS)
      if (model->rules[table][slot].lop == lop) model->rules[table][slot].used = false;
  log_event(model, LOG_REMOVED, lop, NONE, NONE);
  return true;
}
