/* A waiter is judged as if their other classes of the same course and kind were dropped. */
#include "engine/promotion.h"

#include "engine/plan.h"

enum { DEFAULT_OFFER_SECONDS = 24 * 60 * 60 };

Verdict promotion_stage(Draft *draft, Place *place) {
  plan_stage(draft, place, SEATED);
  plan_drop_alternatives(draft, place);
  return plan_judge(draft, place->student, ALL_RULES & ~RULE(OUTCOME_INCOMPLETE));
}

void promotion_offer(Draft *draft, Place *place) {
  i64 seconds = draft->offer_seconds > 0 ? draft->offer_seconds : DEFAULT_OFFER_SECONDS;
  i64 expires_at = plan_hold_until(draft, place->student, seconds);
  const char *permits = draft->permits;
  plan_discard(draft);
  draft->permits = permits;
  plan_stage(draft, place, HOLDING);
  plan_apply(draft, place->student, (Grant){EVENT_OFFERED, expires_at, true});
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
