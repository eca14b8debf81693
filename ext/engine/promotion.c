/* A waiter is judged as if their other classes of the same course and kind were dropped. */
#include "engine/promotion.h"

#include "engine/plan.h"
#include "engine/search.h"

enum { DEFAULT_OFFER_SECONDS = 24 * 60 * 60 };

/* Whether some linked classes would do, beside the student's classes of the course or in their place. */
static bool could_complete(Draft *draft, Place *place) {
  Arena arena;
  Search search;
  bool could = false;
  arena_init(&arena, draft->db, NULL, 0);
  for (int leaves_course = 0; leaves_course <= 1 && !could; leaves_course++) {
    search_open(&search, draft, place->student, &arena);
    search_allow(&search, LINK_STEPS);
    search.menus.moves_to = place;
    search.menus.leaves_course = leaves_course;
    Goal goal = {.choice = menus_class(&search.menus, place->lop)};
    if (!goal.choice) break;
    search_want(&search, goal);
    could = search_solve(&search);
  }
  arena_free(&arena);
  return could;
}

static Verdict judge_by_itself(Draft *draft, Place *place) {
  plan_stage(draft, place, SEATED);
  plan_drop_alternatives(draft, place);
  return plan_judge(draft, place->student, ALL_RULES & ~RULE(OUTCOME_INCOMPLETE));
}

Verdict promotion_stage(Draft *draft, Place *place) {
  Verdict verdict = judge_by_itself(draft, place);
  if (verdict.refusal) return verdict;
  const char *permits = draft->permits;
  Verdict linked = plan_judge(draft, place->student, RULE(OUTCOME_INCOMPLETE));
  draft->permits = permits;
  if (!linked.refusal) return verdict;
  plan_discard(draft);
  return could_complete(draft, place) ? judge_by_itself(draft, place) : linked;
}

void promotion_offer(Draft *draft, Place *place) {
  i64 seconds = draft->offer_seconds > 0 ? draft->offer_seconds : DEFAULT_OFFER_SECONDS;
  i64 expires_at = plan_hold_until(draft, place->student, seconds);
  const char *permits = draft->permits;
  plan_discard(draft);
  draft->permits = permits;
  plan_stage(draft, place, HOLDING);
  plan_apply(draft, place->student, (Grant){EVENT_OFFERED, expires_at, .offered = true});
}

void promotion_grant(Draft *draft, Place *place) {
  if (draft->offer_seconds > 0 ||
      plan_judge(draft, place->student, RULE(OUTCOME_INCOMPLETE)).refusal) {
    promotion_offer(draft, place);
  } else {
    plan_apply(draft, place->student, (Grant){.event = EVENT_PROMOTED});
  }
  place->promoted = draft->promoted = draft->ledger->rejections.promoted = true;
  promoted_note(&draft->ledger->promoted, draft->db, place);
  draft->settled++;
}
