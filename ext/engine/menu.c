/* Builds menus as they are asked for, and strikes out the classes that the engine refuses alone. */
#include "engine/menu.h"

#include "engine/plan.h"

#include <stdlib.h>

/* The cost of a class's last seat. One of n free seats costs an nth of it. */
#define LAST_SEAT_COST (1LL << 32)

Place *place_or_vacant(Draft *draft, Class *lop, Student *student, Place *vacant) {
  Place *place = student->places;
  while (place && place->lop != lop) place = place->next;
  if (!place)
    *(place = vacant) = (Place){.lop = lop, .student = student, .spelling = student_id(student)};
  if (!student->profile && !place->seat_known)
    place_learn_seat(place, place_has_row(draft->db, place));
  return place;
}

void menus_open(Menus *menus, Draft *draft, Student *student, Arena *arena) {
  *menus = (Menus){.draft = draft, .student = student, .arena = arena};
  student_load_timetable(draft, student);
  menus->has_permits = draft->has_sections && permit_exists(draft->catalog, student_id(student));
  if (!menus->has_permits) return;
  menus->by_permit = RULE(OUTCOME_SAME_COURSE) | RULE(OUTCOME_CREDIT_LIMIT);
  for (const Place *place = student->places; place; place = place->next) {
    if (place->expires_at) menus->by_permit |= RULE(OUTCOME_TIME_CLASH);
  }
}

static bool is_left(const Menus *menus, const Place *place) {
  return menus->leaves_course && place_standing(menus->draft, place) != ABSENT &&
         sections_share_course(menus->moves_to->lop->section, place->lop->section) &&
         !promoted_has(&menus->draft->ledger->promoted, place);
}

Verdict menus_judge(Menus *menus, unsigned rules, const char **permits) {
  Draft *draft = menus->draft;
  if (menus->moves_to) {
    plan_drop_alternatives(draft, menus->moves_to);
    for (Place *place = menus->student->places; place; place = place->next) {
      if (is_left(menus, place)) plan_stage(draft, place, ABSENT);
    }
  }
  Verdict verdict = plan_judge_waiving(draft, menus->student, rules, menus->waived);
  if (permits) *permits = draft->permits;
  plan_discard(draft);
  return verdict;
}

Part *menu_part(Menus *menus, Menu *menu, const Name *kind) {
  Part **link = &menu->parts;
  while (*link && (*link)->kind != kind) link = &(*link)->next;
  if (!*link && (*link = ARENA_NEW(menus->arena, Part, 1)))
    **link = (Part){.menu = menu, .kind = kind};
  return *link;
}

static Choice *add_choice(Menus *menus, Part *part, Class *lop) {
  Choice *choice = part && lop ? ARENA_NEW(menus->arena, Choice, 1) : NULL;
  Choice **choices = choice ? arena_make_room(menus->arena, part->choices, sizeof(Choice *),
                                              part->count, &part->size)
                            : NULL;
  if (!choices) return NULL;
  Place *place = place_or_vacant(menus->draft, lop, menus->student, &choice->vacant);
  choice->place = place;
  choice->part = part;
  choice->had = place->seated && !is_left(menus, place);
  part->filled += choice->had;
  part->choices = choices;
  return choices[part->count++] = choice;
}

static Menu *add_menu(Menus *menus, const Section *first) {
  Menu *menu = ARENA_NEW(menus->arena, Menu, 1);
  if (!menu) return NULL;
  *menu = (Menu){.next = menus->list, .first = first};
  return menus->list = menu;
}

Menu *menus_course(Menus *menus, const Section *section) {
  Draft *draft = menus->draft;
  for (Menu *menu = menus->list; menu; menu = menu->next) {
    if (menu->first && sections_share_course(menu->first, section)) return menu;
  }
  const Offering *offering = offering_of(draft->catalog, section->course);
  Menu *menu = offering ? add_menu(menus, section) : NULL;
  for (int i = 0; menu && i < offering->count; i++) {
    const Section *each = offering->sections[i];
    if (each->term != section->term) continue;
    add_choice(menus, menu_part(menus, menu, each->kind), class_named(draft, section_code(each)));
  }
  return draft->db->rc ? NULL : menu;
}

Choice *menus_class(Menus *menus, Class *lop) {
  if (!lop || menus->draft->db->rc) return NULL;
  const Section *section = lop->section;
  if (section && section->course) {
    Menu *menu = menus_course(menus, section);
    Part *part = menu ? menu_part(menus, menu, section->kind) : NULL;
    for (int i = 0; part && i < part->count; i++) {
      if (part->choices[i]->place->lop == lop) return part->choices[i];
    }
    return add_choice(menus, part, lop);
  }
  for (Menu *menu = menus->list; menu; menu = menu->next) {
    if (!menu->first && menu->parts->choices[0]->place->lop == lop) return menu->parts->choices[0];
  }
  Menu *menu = add_menu(menus, NULL);
  return menu ? add_choice(menus, menu_part(menus, menu, NULL), lop) : NULL;
}

void menus_stage_company(Menus *menus) {
  for (const Menu *menu = menus->list; menu; menu = menu->next) {
    for (const Part *part = menu->ruled_out ? NULL : menu->parts; part; part = part->next) {
      bool lacks_one = part->count;
      for (int i = 0; lacks_one && i < part->count; i++)
        lacks_one = !part->choices[i]->had && !part->choices[i]->place->staged;
      if (lacks_one) plan_stage(menus->draft, part->choices[0]->place, SEATED);
    }
  }
}

/* A class taken alongside may meet a requisite, and a block view may ask for one. */
static bool company_lifts(Menus *menus, Place *place, Verdict alone) {
  Outcome refusal = alone.refusal;
  bool may_lift = refusal == OUTCOME_BLOCKED
                      ? menus->draft->schema->block_views != NULL
                      : rule_refusing_with(refusal)->flags & RULE_NEEDS_OTHERS;
  if (!may_lift) return false;
  plan_stage(menus->draft, place, SEATED);
  menus_stage_company(menus);
  /* So much company may bring on another block, which says nothing of the first. */
  Verdict verdict = menus_judge(menus, RULE(refusal), NULL);
  return verdict.lop != alone.lop || sqlite3_stricmp(verdict.with, alone.with) != 0;
}

static Outcome refusal_alone(Menus *menus, Place *place) {
  unsigned rules =
      ALL_RULES & ~RULE(OUTCOME_INCOMPLETE) & ~RULE(OUTCOME_CREDIT_FLOOR) & ~menus->by_permit;
  for (;;) {
    plan_stage(menus->draft, place, SEATED);
    Verdict verdict = menus_judge(menus, rules, NULL);
    Outcome refusal = verdict.refusal;
    if (!refusal || !company_lifts(menus, place, verdict)) return refusal;
    menus->deferred |= RULE(refusal);
    rules &= ~RULE(refusal);
  }
}

static void examine_with_parents(Menus *menus, Choice *choice, int depth) {
  if (choice->examined || choice->had) return;
  Draft *draft = menus->draft;
  Class *lop = choice->place->lop;
  choice->examined = true;
  if (!class_load(draft, lop)) return;
  choice->refusal = refusal_alone(menus, choice->place);
  if (place_standing(draft, choice->place) == ABSENT) {
    i64 free = class_open_seats(lop);
    choice->cost = free > 0 ? LAST_SEAT_COST / free : 2 * LAST_SEAT_COST;
    choice->cost += menus->prefers_change && choice->place != &choice->vacant;
  }
  /* A parent that cannot be reached is left for the engine to miss. */
  const Section *parent = lop->section ? lop->section->parent : NULL;
  if (!parent || !parent->exists || depth == PARENTS_MAX) return;
  choice->parent = menus_class(menus, class_named(draft, section_code(parent)));
  if (!choice->parent) return;
  menus->crosses_courses |= choice->parent->part->menu != choice->part->menu;
  examine_with_parents(menus, choice->parent, depth + 1);
}

void choice_examine(Menus *menus, Choice *choice) {
  examine_with_parents(menus, choice, 0);
}

static int compare_choices(const void *one, const void *other) {
  const Choice *a = *(Choice *const *)one, *b = *(Choice *const *)other;
  if (a->cost != b->cost) return a->cost < b->cost ? -1 : 1;
  return strcmp(class_code(a->place->lop), class_code(b->place->lop));
}

void part_examine(Menus *menus, Part *part) {
  if (part->examined) return;
  part->examined = true;
  for (int i = 0; i < part->count; i++) choice_examine(menus, part->choices[i]);
  if (part->count > 1) qsort(part->choices, (size_t)part->count, sizeof(Choice *), compare_choices);
}

static bool is_offered(Menus *menus, const Part *part) {
  for (int i = 0; i < part->count; i++) {
    Class *lop = part->choices[i]->place->lop;
    if (class_load(menus->draft, lop) && !lop->cancelled) return true;
  }
  return false;
}

static void way_add(Menus *menus, Way *way, int *size, Part *part) {
  Part **parts = arena_make_room(menus->arena, way->parts, sizeof(Part *), way->count, size);
  if (!parts || !part) return;
  way->parts = parts;
  parts[way->count++] = part;
}

const Way *menu_ways(Menus *menus, Menu *menu) {
  if (menu->ways) return menu->ways;
  const Pattern *pattern = menu->first->course->patterns;
  for (Way **link = &menu->ways; (*link = ARENA_NEW(menus->arena, Way, 1)); link = &(*link)->next) {
    int size = 0;
    for (const Item *item = pattern ? pattern->kinds : NULL; item; item = item->next) {
      way_add(menus, *link, &size, menu_part(menus, menu, item->name));
    }
    for (Part *part = pattern ? NULL : menu->parts; part; part = part->next) {
      if (is_offered(menus, part)) way_add(menus, *link, &size, part);
    }
    /* If every class is cancelled, any of them will say so. */
    if (!(*link)->count) way_add(menus, *link, &size, menu->parts);
    if (!pattern || !(pattern = pattern->next)) break;
  }
  return menus->draft->db->rc ? NULL : menu->ways;
}

bool goal_is_met(Menus *menus, Goal goal) {
  if (!goal.menu) return goal.choice && goal.choice->had;
  const Part *had = goal.menu->parts;
  while (had && !had->filled) had = had->next;
  for (const Way *way = had ? menu_ways(menus, goal.menu) : NULL; way; way = way->next) {
    int filled = 0;
    while (filled < way->count && way->parts[filled]->filled) filled++;
    if (filled == way->count) return true;
  }
  return false;
}
