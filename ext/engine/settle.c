/*
** Settlement: doing what has fallen due in a class, so that no background job is needed.
**
** A call settles the classes that it names before it decides, and those that it has freed after.
** Settling a class first ends its expired holds, and then gives each free seat to the first waiter who
** may take it. The classes of a pool are settled together, since a seat freed in one may go to another.
**
** A waiter may be kept from a free seat by a full class that they must take with it. So a class that
** is left with a freed seat has the queues of its course walked too.
**
** A promotion can move a student, which frees a seat elsewhere; or change what else they may take.
** Classes therefore wait their turn in a list, and a cascade of any length uses no stack. It ends
** because each promotion ends a wait.
*/
#include "engine/settle.h"

#include "engine/waitlist.h"
#include "rules/offering.h"
#include "store/claims.h"
#include "store/pool.h"

static bool has_nothing_due(const Draft *draft, const Class *lop) {
  bool concerns_others = draft->has_claims && (lop->pool || (lop->freed_seat && lop->section));
  return lop->loaded && !lop->held && !lop->waiting && !concerns_others;
}

void settle_later(Draft *draft, Class *lop) {
  if (!lop || lop->unsettled || has_nothing_due(draft, lop)) return;
  lop->unsettled = true;
  lop->next_unsettled = NULL;
  *draft->last_unsettled = lop;
  draft->last_unsettled = &lop->next_unsettled;
}

void settle_student_later(Draft *draft, const Student *student) {
  for (const Place *place = student->places; place; place = place->next) {
    if (place->ticket || (place->expires_at && place->expires_at <= draft->now)) {
      settle_later(draft, place->lop);
    }
  }
}

static const Offering *offering_of_class(Draft *draft, const Class *lop) {
  const Course *course = lop->section ? lop->section->course : NULL;
  return course ? offering_of(draft->catalog, course) : NULL;
}

void settle_course_later(Draft *draft, Class *lop) {
  const Offering *offering = lop ? offering_of_class(draft, lop) : NULL;
  settle_later(draft, lop);
  for (int i = 0; offering && i < offering->count; i++) {
    const Section *section = offering->sections[i];
    settle_later(draft, class_named(draft, section_code(section)));
    if (section->parent && section->parent->exists)
      settle_later(draft, class_named(draft, section_code(section->parent)));
  }
}

static bool has_seat_for_waiter(const Class *lop) {
  return lop->waiting > 0 && class_free_seats(lop) > 0;
}

/* Other classes of the course may have a waiter for a seat freed here, or an expired hold that frees one. */
static void settle_linked_later(Draft *draft, Class *lop) {
  bool freed = lop->freed_seat && class_free_seats(lop) > 0, awaited = has_seat_for_waiter(lop);
  lop->freed_seat = false;
  const Offering *offering = freed || awaited ? offering_of_class(draft, lop) : NULL;
  for (int i = 0; offering && offering->linked && i < offering->count; i++) {
    const Section *section = offering->sections[i];
    if (section->term != lop->section->term) continue;
    Class *other = class_find(draft, section_code(section), NULL);
    if (!other) continue;
    if (awaited && other->held) settle_expiries(draft, other);
    if ((awaited && other->freed_seat) || (freed && has_seat_for_waiter(other)))
      settle_later(draft, other);
  }
}

static void expire_hold(Draft *draft, Place *place) {
  if (!place->expires_at || place->expires_at > draft->now) return;
  place_log(draft, place, EVENT_EXPIRED, NULL);
  place_end_claim(draft, place);
  draft->settled++;
}

void settle_expiries(Draft *draft, Class *lop) {
  if (!lop->held || lop->holds_expired) return;
  lop->holds_expired = true;
  claims_visit_expired(draft, lop, expire_hold);
}

static void settle_class(Draft *draft, Class *lop) {
  if (lop->pool) pool_load_claimed(draft, lop->pool);
  Class *first = lop->pool ? lop->pool->classes : lop;
  for (Class *each = first; each; each = each->next_in_pool) settle_expiries(draft, each);
  waitlist_promote(draft, first);
  for (Class *each = first; each && draft->has_claims; each = each->next_in_pool)
    settle_linked_later(draft, each);
}

void settle_now(Draft *draft) {
  /* The call sets these changes off, but did not ask for them. */
  Cause cause = draft->cause;
  draft->cause = (Cause){.actor = cause.actor};
  while (draft->unsettled && !draft->db->rc) {
    Class *lop = draft->unsettled;
    draft->unsettled = lop->next_unsettled;
    if (!draft->unsettled) draft->last_unsettled = &draft->unsettled;
    /* Still marked while it is settled, because waitlist_promote() sees what happens meanwhile. */
    if (class_load(draft, lop)) settle_class(draft, lop);
    lop->unsettled = false;
  }
  draft->cause = cause;
}
