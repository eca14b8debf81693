/* One draft serves every class, so the student's timetable is read once. */
#include "engine/options.h"

#include "engine/plan.h"
#include "engine/search.h"
#include "engine/settle.h"
#include "rules/reserve.h"
#include "store/claims.h"
#include "store/pool.h"
#include "store/seat_scan.h"

#include <stdlib.h>

typedef struct Pending {
  Class *lop;
  Option *option;
} Pending;

typedef struct Lister {
  Draft draft;
  Student *student;
  Arena *arena;
  Option *first, **last;
  Pending *pending;
  int pending_count, pending_size;
  /* Kept from one class to the next while they are of one course. */
  Search search;
  Arena menus;
  const Section *searched;
} Lister;

/* Those kept for nobody, in the class and its pool, and those kept for the student's cohort. */
static i64 seats_for_student(const Draft *draft, const Class *lop, const Student *student) {
  const i64 *use = lop->reserve_use ? lop->reserve_use + 1 : NULL;
  i64 seats =
      class_free_seats(lop) - (use ? reserve_kept(lop->section, use, draft->now, NULL).seats : 0);
  if (lop->pool)
    seats = smaller(seats, pool_free_seats(lop->pool) - pool_kept_seats(draft, lop->pool).seats);
  seats = larger(0, seats);
  for (const Reserve *reserve = use ? lop->section->reserves : NULL; reserve;
       reserve = reserve->next, use++) {
    if (reserve->cohort == student->profile->cohort && draft->now < reserve->until)
      seats += larger(0, reserve->seats - *use);
  }
  return smaller(class_open_seats(lop), seats);
}

static bool is_staged(const Draft *draft, const Class *lop) {
  for (int i = 0; i < draft->planned; i++) {
    if (draft->plan[i].place->lop == lop) return true;
  }
  return false;
}

static void stage_parents(Lister *lister, const Section *section, Place vacant[PARENTS_MAX]) {
  Draft *draft = &lister->draft;
  for (int i = 0; i < PARENTS_MAX && section->parent; i++) {
    Class *lop = class_find(draft, section_code(section->parent), NULL);
    if (!lop || is_staged(draft, lop)) return;
    Place *parent = place_or_vacant(draft, lop, lister->student, &vacant[i]);
    if (parent->seated) return;
    plan_stage(draft, parent, SEATED);
    section = lop->section;
  }
}

/* Every rule that refuses the class with its parents. `incomplete` is only given alone. */
static unsigned own_reasons(Lister *lister, Place *place) {
  Draft *draft = &lister->draft;
  const Section *section = place->lop->section;
  Place vacant[PARENTS_MAX];
  plan_stage(draft, place, SEATED);
  if (place->offered && place_standing(draft, place) == HOLDING)
    plan_drop_alternatives(draft, place);
  if (section && section->parent &&
      plan_judge(draft, lister->student, RULE(OUTCOME_INCOMPLETE)).refusal) {
    stage_parents(lister, section, vacant);
  }
  unsigned reasons =
      plan_list_refusals(draft, lister->student, ALL_RULES & ~RULE(OUTCOME_INCOMPLETE));
  if (!reasons && section_has_links(section))
    reasons = plan_list_refusals(draft, lister->student, RULE(OUTCOME_INCOMPLETE));
  plan_discard(draft);
  return reasons;
}

/* Why no choice of linked classes would do, or 0. */
static unsigned linked_reason(Lister *lister, Class *lop) {
  Search *search = &lister->search;
  if (!lister->searched || !sections_share_course(lister->searched, lop->section)) {
    arena_free(&lister->menus);
    search_open(search, &lister->draft, lister->student, &lister->menus);
    lister->searched = lop->section;
  }
  search_restore(search, (Timetable){0});
  search_allow(search, LINK_STEPS);
  Goal goal = {.choice = menus_class(&search->menus, lop)};
  if (!goal.choice) return 0;
  search_want(search, goal);
  return search_solve(search) ? 0 : RULE(search_explain(search, goal));
}

static void describe_option(Lister *lister, Class *lop, Option *option) {
  const Section *section = lop->section;
  Arena *arena = lister->arena;
  Place vacant, *place = place_or_vacant(&lister->draft, lop, lister->student, &vacant);
  unsigned reasons = place->seated ? RULE(OUTCOME_ALREADY_ENROLLED) : own_reasons(lister, place);
  if (reasons == RULE(OUTCOME_INCOMPLETE)) {
    reasons = linked_reason(lister, lop);
  } else if (reasons && !(reasons & ~lister->search.menus.by_permit) &&
             section_has_links(section) && !linked_reason(lister, lop)) {
    reasons = 0;
  }
  *option = (Option){.next = option->next,
                     .lop = arena_copy(arena, class_code(lop)),
                     .course = arena_copy(arena, section ? section->course_spelling : NULL),
                     .kind = arena_copy(arena, section ? section->kind_spelling : NULL),
                     .reasons = reasons,
                     .remaining = seats_for_student(&lister->draft, lop, lister->student)};
}

/* A class that the draft keeps is described later, when its linked classes are there too. */
static void list_class(Lister *lister, Class *lop, bool kept) {
  Option *option = lop ? ARENA_NEW(lister->arena, Option, 1) : NULL;
  if (!option) return;
  *lister->last = option;
  lister->last = &option->next;
  if (!kept) {
    describe_option(lister, lop, option);
    return;
  }
  lister->pending = arena_make_room(&lister->draft.arena, lister->pending, sizeof(Pending),
                                    lister->pending_count, &lister->pending_size);
  if (lister->pending) lister->pending[lister->pending_count++] = (Pending){lop, option};
}

static int compare_courses(const void *one, const void *other) {
  const Section *a = ((const Pending *)one)->lop->section,
                *b = ((const Pending *)other)->lop->section;
  uintptr_t x = (uintptr_t)(a ? a->course : NULL), y = (uintptr_t)(b ? b->course : NULL);
  return (x > y) - (x < y);
}

/* Course by course, so that each menu is built once. */
static void describe_pending(Lister *lister) {
  if (!lister->pending) return;
  qsort(lister->pending, (size_t)lister->pending_count, sizeof(Pending), compare_courses);
  for (int i = 0; i < lister->pending_count && !lister->draft.db->rc; i++)
    describe_option(lister, lister->pending[i].lop, lister->pending[i].option);
}

/* Most classes need no more than the scan has read, and are judged and forgotten. */
static void list_scanned_class(Lister *lister, SeatScan *scan) {
  Draft *draft = &lister->draft;
  const char *code = db_value_text(draft->db, seat_scan_code(scan));
  const Section *section = draft->has_sections ? catalog_section(draft->catalog, code) : NULL;
  const Offering *offering =
      section && section->course ? offering_of(draft->catalog, section->course) : NULL;
  if (draft->db->rc) return;
  i64 free = 0;
  if (map_find(&draft->classes, code) || !seat_scan_is_plain(scan, &free) || !free ||
      (section && section->reserves)) {
    list_class(lister, class_find(draft, code, NULL), true);
    return;
  }
  bool kept = offering && offering->linked;
  Class passing = {.node.hh.key = (void *)code};
  Class *lop = kept ? map_add(&draft->classes, code, sizeof *lop) : &passing;
  if (!lop) return;
  lop->section = section;
  lop->con_lai = lop->capacity = free;
  lop->loaded = true;
  list_class(lister, lop, kept);
}

static void list_every_class(Lister *lister) {
  Draft *draft = &lister->draft;
  if (draft->has_claims) claims_visit_due_classes(draft, settle_later);
  settle_now(draft);
  SeatScan scan = {.ledger = draft->ledger};
  for (seat_scan_start(&scan, NULL); scan.row; seat_scan_next(&scan))
    list_scanned_class(lister, &scan);
  seat_scan_end(&scan);
}

static void list_some_classes(Lister *lister, const OptionQuery *query) {
  Draft *draft = &lister->draft;
  const Offering *offering = query->lop ? NULL : offering_named(draft->catalog, query->course);
  if (query->lop) list_class(lister, class_find(draft, query->lop, NULL), true);
  for (int i = 0; offering && i < offering->count; i++)
    list_class(lister, class_find(draft, section_code(offering->sections[i]), NULL), true);
  if (draft->has_claims && lister->pending) settle_course_later(draft, lister->pending->lop);
  settle_now(draft);
}

const Option *options_list(Ledger *ledger, const OptionQuery *query, Arena *arena) {
  Lister lister = {.arena = arena, .last = &lister.first};
  Draft *draft = &lister.draft;
  arena_init(&lister.menus, &ledger->db, NULL, 0);
  draft_open(draft, ledger, NULL, NULL);
  lister.student = student_find(draft, query->student);
  if (lister.student) {
    search_open(&lister.search, draft, lister.student, &lister.menus);
    settle_student_later(draft, lister.student);
    if (query->lop || query->course) {
      list_some_classes(&lister, query);
    } else {
      list_every_class(&lister);
    }
  }
  describe_pending(&lister);
  arena_free(&lister.menus);
  draft_close(draft);
  return ledger->db.rc ? NULL : lister.first;
}
