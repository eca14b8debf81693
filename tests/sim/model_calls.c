/*
** What each of a student's calls does in the model, with its request id.
*/
#include "model.h"

#include <stddef.h>
#include <string.h>

/* Assignment would copy the unused events too. */
void copy_model(Model *copy, const Model *model) {
  memcpy(copy, model, offsetof(Model, events) + (size_t)model->event_count * sizeof(Event));
}

static Set set_of(const List *list) {
  Set set = 0;
  EACH (index, list->count) set |= ONLY(list->classes[index]);
  return set;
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

/* Gives the seats of a change that no rule refuses, unless the user's schema does. */
static Answer seat(Model *model, const Call *call, Change *change, Outcome success,
                   Agenda *agenda) {
  Answer verdict = judge(model, change);
  if (verdict.outcome != ENROLLED) return verdict;
  if (change->adds && model->barred[call->student] && !model->previewing)
    return answer_of(REJECTED, NONE);
  Origin origin = origin_of(call->request, &verdict);
  if (call->function == OVERRIDE) origin.note = (Note){OVERRIDDEN, 0, 0};
  apply(model, &call->drops, change, (Place){.seated = true}, origin, agenda);
  return answer_of(success, call->adds.count ? call->adds.classes[0] : call->drops.classes[0]);
}

static Answer call_hold(Model *model, const Call *call, Agenda *agenda) {
  int lop = call->adds.classes[0];
  if (!HAS(holds_of(model, call->student), lop)) {
    Change change = {
        .student = call->student, .adds = ONLY(lop), .order = call->adds, .holding = true};
    Answer verdict = judge(model, &change);
    if (verdict.outcome != ENROLLED) return verdict;
    Place hold = {.expires_at = last_chance(model, change, model->now + call->seconds)};
    bool waits = HAS(waits_of(model, call->student), lop); /* and so was checked on joining */
    if (!waits && rejects(model, call->student, hold)) return answer_of(REJECTED, NONE);
    apply(model, &call->drops, &change, hold, origin_of(call->request, &verdict), agenda);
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
    change.ignored = 0;
    return seat(model, call, &change, ENROLLED, agenda);
  }
  if (!HAS(holds_of(model, student), lop)) {
    change.drops = 0;
    if (rejects(model, student, (Place){0})) return answer_of(REJECTED, NONE);
    apply(model, &call->drops, &change, (Place){.ticket = ++model->tickets},
          (Origin){.request = call->request}, agenda);
    if (is_eligible(model, lop, student)) promote(model, lop, student, call->request, agenda);
  }
  return answer_with_place(model, WAITLISTED, lop, student);
}

static Answer call_change(Model *model, const Call *call, Change *change, Agenda *agenda) {
  static const Outcome success[FUNCTIONS] = {
      [ENROLL] = ENROLLED, [UNENROLL] = DROPPED, [SWAP] = CHANGED,
      [ALL] = ENROLLED,    [CHANGE] = CHANGED,   [OVERRIDE] = CHANGED,
  };
  EACH_OF (lop, change->adds)
    if (model->classes[lop].places[call->student].offered)
      change->drops |= left_behind(model, lop, call->student) & ~set_of(&call->adds);
  return seat(model, call, change, success[call->function], agenda);
}

static Answer decide(Model *model, const Call *call, Agenda *agenda) {
  int student = call->student;
  Set drops = set_of(&call->drops), adds = set_of(&call->adds), missing = 0;
  EACH_OF (lop, drops | adds)
    if (!model->classes[lop].exists) missing |= ONLY(lop);
  if (missing) return refusal_of(NO_SUCH_CLASS, missing);

  Set seats = seats_of(model, student);
  Set absent = drops & ~(seats | holds_of(model, student) | waits_of(model, student));
  absent |= drops & model->shielded[student];
  if (absent) return refusal_of(NOT_ENROLLED, absent);

  Set taken = adds & ~drops & seats;
  if (call->function == ALL ? taken == adds : taken != 0)
    return refusal_of(ALREADY_ENROLLED, taken);
  if (call->function == HOLD) return call_hold(model, call, agenda);
  if (call->function == WAIT) return call_wait(model, call, agenda);
  Change change = {.student = student,
                   .drops = drops & ~adds,
                   .adds = adds & ~drops & ~taken,
                   .order = call->adds,
                   .ignored = call->waived};
  return call_change(model, call, &change, agenda);
}

static bool same_list(const List *one, const List *other) {
  return one->count == other->count &&
         memcmp(one->classes, other->classes, (size_t)one->count * sizeof(int)) == 0;
}

static Answer replay(const Model *model, const Request *first, const Call *call) {
  if (first->call.function != call->function || first->call.student != call->student ||
      first->call.seconds != call->seconds || first->call.waived != call->waived ||
      !same_list(&first->call.drops, &call->drops) || !same_list(&first->call.adds, &call->adds))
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

static Answer settle_and_decide(Model *model, const Call *call) {
  Agenda agenda = {0};
  settle_before(model, call);
  Answer answer = decide(model, call, &agenda);
  settle(model, &agenda);
  return answer;
}

Answer model_call(Model *model, const Call *call) {
  static Model before;
  bool needs_ledger = call->function >= HOLD || call->request != NONE;
  if (needs_ledger && !model->initialised) return answer_of(INVALID, NONE);
  if (call->drops.count + call->adds.count == 0) return answer_of(INVALID, NONE);
  if (call->request != NONE && model->requests[call->request].used)
    return replay(model, &model->requests[call->request], call);

  if (model->barred[call->student]) copy_model(&before, model);
  Answer answer = settle_and_decide(model, call);
  if (answer.outcome == REJECTED)
    copy_model(model, &before);
  else if (call->request != NONE)
    model->requests[call->request] = (Request){true, model->now, *call, answer};
  return answer;
}

/* A copy in which to work out what would happen, good until the next one. */
static Model *foresee(const Model *model) {
  static Model future;
  copy_model(&future, model);
  future.previewing = true;
  return &future;
}

Answer model_preview(const Model *model, const Call *call) {
  return model_call(foresee(model), call);
}

/* Called after each row of a batch, and at both of its ends. */
void model_shield(Model *model, bool batch_goes_on) {
  if (!batch_goes_on) memset(model->promoted, 0, sizeof model->promoted);
  memcpy(model->shielded, model->promoted, sizeof model->shielded);
}

int model_remaining(const Model *model, int lop) {
  Model *future = foresee(model);
  settle(future, &(Agenda){1, {lop}});
  const Row *pool = pool_of(future, lop);
  int own = free_seats(future, lop);
  return pool ? smaller(own, larger(0, room_in_pool(future, pool))) : own;
}
