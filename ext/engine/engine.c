/* The one decision behind every change of seats: this student, drop these, add those. */
#include "engine/engine.h"

#include "engine/plan.h"
#include "engine/promotion.h"
#include "engine/settle.h"
#include "engine/wishes.h"

/* A request being decided. places[] runs parallel to request->codes[]. */
typedef struct Decision {
  Draft *draft;
  const Request *request;
  Answer *answer;
  Student *student;
  Place **places;
} Decision;

/* Returns false, so that a refusal can be given and returned in one line. */
static bool conclude(const Decision *decision, Outcome outcome, const char *code) {
  decision->answer->outcome = outcome;
  id_copy(decision->answer->lop, code);
  return false;
}

static bool conclude_for(const Decision *decision, Outcome outcome, const Place *place) {
  return conclude(decision, outcome, class_code(place->lop));
}

static void refuse_by(const Decision *decision, Verdict verdict) {
  conclude(decision, verdict.refusal, verdict.lop);
  id_copy(decision->answer->with, verdict.with);
}

/* Finds the places and settles what is due. False if there is nothing more to decide. */
static bool find_and_settle(const Decision *decision) {
  Draft *draft = decision->draft;
  const Request *request = decision->request;
  int count = request->drops + request->adds;
  const char *missing = NULL;
  for (int i = 0; i < count; i++) {
    Class *lop = class_find(draft, request->codes[i], decision->student);
    if (lop) student_load_timetable(draft, decision->student);
    decision->places[i] = place_find(draft, lop, decision->student);
    settle_later(draft, lop);
    if (!decision->places[i] && !missing) missing = request->codes[i];
  }
  settle_student_later(draft, decision->student);
  settle_now(draft);
  return missing ? conclude(decision, OUTCOME_NO_SUCH_CLASS, missing) : !draft->db->rc;
}

/* What is written for this request spells the student as the request does. */
static void respell(const Decision *decision, Place *place) {
  const char *typed = decision->request->student;
  if (place->seated || strcmp(place->spelling, typed) == 0) return;
  const char *copy = arena_copy(&decision->draft->arena, typed);
  if (copy) place->spelling = copy;
}

static bool is_among(const Place *place, Place *const *places, int count) {
  for (int i = 0; i < count; i++) {
    if (places[i] == place) return true;
  }
  return false;
}

static bool stage_drops(const Decision *decision) {
  const Request *request = decision->request;
  for (int i = 0; i < request->drops; i++) {
    Place *place = decision->places[i];
    Standing standing = place_standing(decision->draft, place);
    if ((standing == ABSENT && !place->ticket) ||
        promoted_has(&decision->draft->ledger->promoted, place)) {
      return conclude_for(decision, OUTCOME_NOT_ENROLLED, place);
    }
    if (!is_among(place, decision->places + request->drops, request->adds)) {
      plan_stage(decision->draft, place, ABSENT);
    } else if (standing != ABSENT) {
      plan_stage(decision->draft, place, standing);
    }
  }
  return true;
}

static bool stage_adds(const Decision *decision) {
  Draft *draft = decision->draft;
  const Request *request = decision->request;
  Place **adds = decision->places + request->drops;
  int taken = 0;
  for (int i = 0; i < request->adds; i++) {
    if (is_among(adds[i], decision->places, request->drops)) continue;
    if (adds[i]->seated && (request->verb != VERB_ALL || ++taken == request->adds)) {
      return conclude_for(decision, OUTCOME_ALREADY_ENROLLED,
                          adds[request->verb == VERB_ALL ? 0 : i]);
    }
    plan_stage(draft, adds[i], request->verb == VERB_HOLD ? HOLDING : SEATED);
  }
  /* Confirming an offer makes the move that the promotion put off. */
  for (int i = 0, staged = draft->planned; i < staged; i++) {
    const Entry *entry = &draft->plan[i];
    if (entry->place->offered && entry_gains(entry)) plan_drop_alternatives(draft, entry->place);
  }
  return true;
}

static void apply_plan(const Decision *decision, Grant grant) {
  Draft *draft = decision->draft;
  for (int i = 0; i < draft->planned; i++) {
    if (entry_gains(&draft->plan[i])) respell(decision, draft->plan[i].place);
  }
  plan_apply(draft, decision->student, grant);
}

static void decide_change(const Decision *decision) {
  static const Outcome successes[VERB_COUNT] = {
      [VERB_ENROLL] = OUTCOME_ENROLLED,  [VERB_UNENROLL] = OUTCOME_DROPPED,
      [VERB_SWAP] = OUTCOME_CHANGED,     [VERB_ALL] = OUTCOME_ENROLLED,
      [VERB_CHANGE] = OUTCOME_CHANGED,   [VERB_HOLD] = OUTCOME_HELD,
      [VERB_OVERRIDE] = OUTCOME_CHANGED,
  };
  const Request *request = decision->request;
  if (!stage_drops(decision) || !stage_adds(decision)) return;
  Verdict verdict =
      plan_judge_waiving(decision->draft, decision->student, ALL_RULES, request->waived);
  if (verdict.refusal) {
    refuse_by(decision, verdict);
    return;
  }
  const Place *subject = decision->places[request->adds ? request->drops : 0];
  Grant grant = {.event = EVENT_ENROLLED};
  if (request->verb == VERB_HOLD) {
    grant =
        (Grant){EVENT_HELD, plan_hold_until(decision->draft, decision->student, request->seconds),
                .offered = false};
  }
  apply_plan(decision, grant);
  conclude_for(decision, successes[request->verb], subject);
  if (request->verb == VERB_HOLD) decision->answer->expires_at = subject->expires_at;
}

static void join_queue(const Decision *decision, Place *place) {
  respell(decision, place);
  place_join_queue(decision->draft, place);
}

static void decide_wait(const Decision *decision) {
  Draft *draft = decision->draft;
  Answer *answer = decision->answer;
  Place *place = decision->places[0];
  if (place->seated || place->ticket) {
    conclude_for(decision, place->seated ? OUTCOME_ALREADY_ENROLLED : OUTCOME_ALREADY_WAITLISTED,
                 place);
    answer->ticket = place->seated ? 0 : place->ticket;
    return;
  }
  Verdict verdict = promotion_stage(draft, place);
  conclude_for(decision, OUTCOME_WAITLISTED, place);
  if (verdict.refusal == OUTCOME_INCOMPLETE && place->expires_at) {
    answer->expires_at = place->expires_at;
  } else if (verdict.refusal == OUTCOME_FULL || verdict.refusal == OUTCOME_RESERVED ||
             verdict.refusal == OUTCOME_INCOMPLETE) {
    join_queue(decision, place);
    answer->position = place->lop->waiting;
  } else if (verdict.refusal) {
    refuse_by(decision, verdict);
  } else if (!plan_judge(draft, decision->student, RULE(OUTCOME_INCOMPLETE)).refusal) {
    apply_plan(decision, (Grant){.event = EVENT_ENROLLED});
    answer->outcome = OUTCOME_ENROLLED;
  } else {
    /* A seat would break up linked classes, so they get what such a waiter gets. */
    if (!place->expires_at) {
      join_queue(decision, place);
      promotion_offer(draft, place);
    }
    answer->expires_at = place->expires_at;
  }
}

void engine_decide(Draft *draft, const Request *request, Answer *answer) {
  memset(answer, 0, offsetof(Answer, lop));
  answer->lop[0] = answer->with[0] = '\0';
  if (request->verb == VERB_HOLD) draft_require_init(draft, "a hold");
  if (request->verb == VERB_WAIT) draft_require_init(draft, "a waitlist");
  if (request->verb == VERB_OVERRIDE) draft_require_init(draft, "logging an override");
  draft_set_cause(draft, &request->cause);
  if (request->verb == VERB_COURSES) {
    wishes_decide(draft, request, answer);
    return;
  }

  Decision decision = {
      .draft = draft,
      .request = request,
      .answer = answer,
      .student = student_find(draft, request->student),
      .places = ARENA_NEW(&draft->arena, Place *, request->drops + request->adds),
  };
  if (!decision.student || !decision.places || !find_and_settle(&decision)) return;
  if (request->verb == VERB_WAIT) {
    decide_wait(&decision);
  } else {
    decide_change(&decision);
  }
  plan_discard(draft);
  settle_now(draft);
}
