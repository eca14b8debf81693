/*
** Walking a queue, and the bookmark that keeps a call from walking it all.
**
** A waiter who may not take the seat keeps their place, so a queue can begin with any number of them.
** The class's bookmark says up to which ticket they have been passed over. There is one ticket for
** each kind of vacancy: a waiter passed over for a reserved seat may still take an open one. The
** bookmark holds until a rule row changes or one of the class's windows or reserves begins or ends.
**
** Two things can make a waiter behind the bookmark eligible sooner:
**
**   Their own timetable or rows change. Their claim is then marked, or listed in Class.again, and
**   they are examined alone. If too many are, the bookmark goes back to the first of them.
**
**   Something changes that we cannot watch, such as a block view or the seats of a linked class. The bookmark is not left past a
**   waiter who was refused for such a reason, so the next call examines them again.
*/
#include "engine/waitlist.h"

#include "engine/plan.h"
#include "engine/promotion.h"
#include "engine/settle.h"
#include "engine/trial.h"
#include "rules/reserve.h"
#include "store/claims.h"
#include "store/pool.h"

enum {
  AGAIN_MAX = 32,
  LONG_WALK = 256, /* waiters passed over, after which the draft stops keeping them in memory */
  RECHECK_NOW = 1  /* as a time, long past */
};

static i64 later_if_past(i64 latest, i64 boundary, i64 now) {
  return boundary <= now ? larger(latest, boundary) : latest;
}

static i64 last_boundary(const Section *section, i64 now, i64 latest) {
  for (const Window *window = section->windows; window; window = window->next) {
    latest = later_if_past(later_if_past(latest, window->opens_at, now), window->closes_at, now);
  }
  for (const Reserve *reserve = section->reserves; reserve; reserve = reserve->next) {
    latest = later_if_past(latest, reserve->until, now);
  }
  return latest;
}

static void drop_stale_bookmark(Draft *draft, Class *lop) {
  i64 epoch = draft->stamp;
  if (lop->section) {
    epoch ^= last_boundary(lop->section, draft->now,
                           last_boundary(&draft->catalog->every_class, draft->now, 0));
  }
  if (lop->bookmark.epoch != epoch) lop->bookmark = (Bookmark){.epoch = epoch};
}

static void rewind_to(Class *lop, i64 ticket) {
  for (int vacancy = 0; vacancy < VACANCY_KINDS; vacancy++) {
    lop->bookmark.passed[vacancy] = smaller(lop->bookmark.passed[vacancy], ticket - 1);
  }
}

static bool is_behind_bookmark(const Place *place) {
  for (int vacancy = 0; vacancy < VACANCY_KINDS; vacancy++) {
    if (place->ticket <= place->lop->bookmark.passed[vacancy]) return true;
  }
  return false;
}

static void examine_again_later(Draft *draft, Place *place) {
  Class *lop = place->lop;
  Place **link = &lop->again;
  int count = 0;
  if (!is_behind_bookmark(place)) return;
  for (Place *listed = lop->again; listed; listed = listed->next_again, count++) {
    if (listed == place) return;
    if (listed->ticket && listed->ticket < place->ticket) link = &listed->next_again;
  }
  if (count < AGAIN_MAX) {
    place->next_again = *link;
    *link = place;
  } else {
    rewind_to(lop, place->ticket);
    class_touch_row(draft, lop);
  }
}

void waitlist_reconsider(Draft *draft, const Student *student) {
  for (Place *place = student->places; place; place = place->next) {
    if (!place->ticket || !class_load(draft, place->lop)) continue;
    drop_stale_bookmark(draft, place->lop);
    examine_again_later(draft, place);
    settle_later(draft, place->lop);
  }
}

static void take_recheck(Draft *draft, Place *place) {
  if (!place->ticket || place->recheck_at > draft->now) return;
  place_recheck_at(draft, place, 0);
  examine_again_later(draft, place);
}

static Kept kept_seats(const Draft *draft, const Class *lop) {
  return lop->reserve_use ? reserve_kept(lop->section, lop->reserve_use + 1, draft->now, NULL)
                          : (Kept){0};
}

static Vacancy vacancy_of(const Draft *draft, const Class *lop) {
  if (lop->pool && pool_free_seats(lop->pool) == 0) return VACANCY_IN_POOL;
  return class_free_seats(lop) <= kept_seats(draft, lop).seats ? VACANCY_RESERVED : VACANCY_OPEN;
}

/* When a refused waiter's block or one of their own holds runs out, which may make them eligible; or 0. */
static i64 time_to_recheck(const Draft *draft, const Student *student, Verdict verdict) {
  i64 first = verdict.until == NEVER ? 0 : verdict.until;
  for (const Place *own = student->places; own; own = own->next) {
    if (own->expires_at > draft->now && (!first || own->expires_at < first))
      first = own->expires_at;
  }
  return first;
}

static void revisit(Class *lop, i64 ticket) {
  if (!lop->revisit || ticket < lop->revisit) lop->revisit = ticket;
}

/* Records in the bookmark how long the refusal will hold. */
static void pass_over(Draft *draft, const Place *place, Verdict verdict, Vacancy vacancy) {
  Class *lop = place->lop;
  Bookmark *bookmark = &lop->bookmark;
  bool of_this_vacancy = verdict.refusal == OUTCOME_FULL || verdict.refusal == OUTCOME_RESERVED;
  /* The class they would leave has windows of its own. */
  bool by_other_class = verdict.refusal == OUTCOME_CLOSED && verdict.lop != class_code(lop);
  if ((verdict.refusal == OUTCOME_BLOCKED && !verdict.until) ||
      verdict.refusal == OUTCOME_INCOMPLETE || by_other_class ||
      (verdict.refusal == OUTCOME_RESERVED && vacancy != VACANCY_RESERVED)) {
    revisit(lop, place->ticket);
  } else if (of_this_vacancy) {
    i64 passed = larger(bookmark->passed[vacancy], bookmark->passed[VACANCY_OPEN]);
    for (int other = 0; other < VACANCY_KINDS; other++) {
      bookmark->passed[other] = smaller(
          larger(bookmark->passed[other], bookmark->passed[VACANCY_OPEN]), place->ticket - 1);
    }
    bookmark->passed[vacancy] = passed;
    if (vacancy == VACANCY_RESERVED) {
      bookmark->wanted |= reserve_bit(reserve_index(lop->section, place->student->profile->cohort));
    }
  }
  draft->passed_over++;
}

/* Promotes the waiter if they are eligible. */
static void examine(Draft *draft, Place *place, Vacancy vacancy) {
  student_load_timetable(draft, place->student);
  if (!place_find(draft, place->lop, place->student)) return;
  if (place->seated) {
    place_log(draft, place, EVENT_LEFT, NULL);
    place_end_claim(draft, place);
    return;
  }
  Verdict verdict = promotion_stage(draft, place);
  if (verdict.refusal) {
    i64 recheck_at = time_to_recheck(draft, place->student, verdict);
    if (place->recheck_at != recheck_at) place_recheck_at(draft, place, recheck_at);
    pass_over(draft, place, verdict, vacancy);
  } else if (trial_rejects(draft, place)) {
    revisit(place->lop, place->ticket);
  } else if (!draft->db->rc) {
    promotion_grant(draft, place);
  }
  plan_discard(draft);
}

/* Passes over a waiter without keeping them in the draft. False if they need more than that. */
static bool pass_over_lightly(Draft *draft, Class *lop, const char *id, Vacancy vacancy) {
  if (!student_id_is_plain(draft->schema, id) || map_find(&draft->students, id)) return false;
  i64 buffer[256];
  Arena arena;
  arena_init(&arena, draft->db, buffer, sizeof buffer);
  Student *student = student_borrow(draft, id, &arena);
  if (student) student_load_timetable(draft, student);
  Place *place = place_find(draft, lop, student);
  bool waits = student && place && place->ticket && !place->seated;
  Verdict verdict = waits ? promotion_stage(draft, place) : (Verdict){0};
  bool passed =
      waits && verdict.refusal && place->recheck_at == time_to_recheck(draft, student, verdict);
  if (passed) pass_over(draft, place, verdict, vacancy);
  plan_discard(draft);
  arena_free(&arena);
  return passed;
}

/* The waiter whose turn it is in one class. */
typedef struct NextInLine {
  Class *lop;
  Vacancy vacancy;
  Place *again; /* if they are behind the bookmark */
  Waiter waiter;
} NextInLine;

static bool find_next_in_line(Draft *draft, Class *lop, NextInLine *next) {
  if (lop->waiting <= 0 || class_free_seats(lop) <= 0 || lop->cancelled || lop->closing ||
      draft->defers_promotion)
    return false;
  Bookmark *bookmark = &lop->bookmark;
  drop_stale_bookmark(draft, lop);
  if (!lop->rechecks_loaded) {
    lop->rechecks_loaded = true;
    claims_visit_rechecks(draft, lop, take_recheck);
  }
  Vacancy vacancy = vacancy_of(draft, lop);
  if (kept_seats(draft, lop).cohorts & bookmark->wanted)
    bookmark->passed[VACANCY_RESERVED] = bookmark->wanted = 0;
  i64 passed = larger(bookmark->passed[VACANCY_OPEN], bookmark->passed[vacancy]);
  while (lop->again && !lop->again->ticket) lop->again = lop->again->next_again;
  next->lop = lop;
  next->vacancy = vacancy;
  next->again = lop->again && lop->again->ticket <= passed ? lop->again : NULL;
  if (!next->again) return claims_next_waiter(draft, lop, passed, &next->waiter);
  next->waiter.joined = lop->again->joined;
  return true;
}

static void examine_next_in_line(Draft *draft, const NextInLine *next) {
  Class *lop = next->lop;
  const Waiter *waiter = &next->waiter;
  if (next->again) {
    lop->again = next->again->next_again;
    examine(draft, next->again, next->vacancy);
    return;
  }
  lop->bookmark.passed[next->vacancy] = waiter->ticket;
  if (draft->passed_over >= LONG_WALK &&
      pass_over_lightly(draft, lop, waiter->student, next->vacancy))
    return;
  Place *place = place_make(draft, lop, student_find(draft, waiter->student));
  if (place && place->ticket) examine(draft, place, next->vacancy);
}

/* Leaves in the database what the next walk must know. */
static void end_walk(Draft *draft, Class *lop) {
  for (Place *place = lop->again; place; place = place->next_again) {
    if (place->ticket && place->recheck_at != RECHECK_NOW)
      place_recheck_at(draft, place, RECHECK_NOW);
  }
  if (lop->revisit) rewind_to(lop, lop->revisit);
  lop->revisit = 0;
  if (lop->waiting > 0 && memcmp(&lop->bookmark, &lop->stored.bookmark, sizeof(Bookmark)) != 0) {
    class_touch_row(draft, lop);
  }
}

void waitlist_promote(Draft *draft, Class *first) {
  for (bool found = true; found && !draft->db->rc;) {
    NextInLine earliest, next;
    found = false;
    for (Class *lop = first; lop; lop = lop->next_in_pool) {
      if (!find_next_in_line(draft, lop, &next)) continue;
      if (!found || next.waiter.joined < earliest.waiter.joined) earliest = next;
      found = true;
    }
    if (found) examine_next_in_line(draft, &earliest);
  }
  for (Class *lop = first; lop; lop = lop->next_in_pool) end_walk(draft, lop);
}
