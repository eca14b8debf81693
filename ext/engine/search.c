/*
** A depth-first search. At each level it finds the unfilled part with the fewest classes left, and
** tries them, emptiest first. A picked class brings its parents, and opens the parts that it needs.
**
** Classes that clash with a pick are set aside without asking. Everything else is the engine's to
** say: it judges the picks at each level by the rules that more picks cannot satisfy, and at the
** end by all of them.
*/
#include "engine/search.h"

#include "engine/plan.h"

enum {
  POLISH_STEPS = 4000,
  JUDGE_STEPS = 16,  /* for each class judged */
  QUERY_STEPS = 256, /* likewise, for each view or table that may be asked about it */
};

/* Without permits, these depend on which courses are taken and not on which of their classes. */
#define RULES_OF_COURSES (RULE(OUTCOME_CREDIT_LIMIT) | RULE(OUTCOME_MISSING_REQUISITE))

void search_allow(Search *search, i64 steps) {
  search->steps = search->steps_left = steps;
}

void search_open(Search *search, Draft *draft, Student *student, Arena *arena) {
  menus_open(&search->menus, draft, student, arena);
  search->best = (Timetable){0};
  search_allow(search, SEARCH_STEPS);
  search->limited = search->hopeful = false;
  search->goal_count = search->depth = 0;
  search->turn = search->cost = 0;
}

/* Takes the class, and with it the parents that are not yet there. */
static void pick(Search *search, Choice *choice) {
  for (; choice && !choice->picked && !choice->had;
       choice = choice->alone ? NULL : choice->parent) {
    if (search->depth == PICKS_MAX) {
      search->cut_short = true;
      return;
    }
    choice->picked = true;
    choice->part->filled++;
    search->cost += choice->cost;
    search->picks[search->depth].choice = choice;
    search->picks[search->depth++].turn = ++search->turn;
  }
}

static void unpick_to(Search *search, int depth) {
  while (search->depth > depth) {
    Choice *choice = search->picks[--search->depth].choice;
    choice->picked = false;
    choice->part->filled--;
    search->cost -= choice->cost;
  }
}

static void stage_picks(Search *search) {
  for (int i = 0; i < search->depth; i++)
    plan_stage(search->menus.draft, search->picks[i].choice->place, SEATED);
}

/* Judges what is staged, and pays for it in steps. */
static Verdict judge_staged(Search *search, unsigned rules, const char **permits) {
  const Draft *draft = search->menus.draft;
  i64 classes = draft->planned, each = JUDGE_STEPS + classes;
  if (search->menus.has_permits || (rules & RULE(OUTCOME_MISSING_REQUISITE)))
    each += QUERY_STEPS / 4;
  for (const BlockView *view = draft->schema->block_views; view; view = view->next) {
    if (rules & RULE(OUTCOME_BLOCKED)) each += QUERY_STEPS;
  }
  search->steps_left -= classes * each;
  return menus_judge(&search->menus, rules, permits);
}

/* Those that more picks cannot satisfy, less those that each class has passed by itself. */
static unsigned rules_on_the_way(const Search *search) {
  const Menus *menus = &search->menus;
  unsigned skipped = RULE(OUTCOME_INCOMPLETE) | RULE(OUTCOME_CREDIT_FLOOR) | RULE(OUTCOME_CLOSED) |
                     RULE(OUTCOME_MISSING_REQUISITE);
  if (!menus->draft->schema->block_views) skipped |= RULE(OUTCOME_BLOCKED);
  return ALL_RULES & ~(skipped | menus->deferred | menus->by_permit);
}

/* A permit may waive a clash, and classes that the student holds are not judged for one. */
static bool choices_clash(Search *search, const Choice *one, const Choice *other) {
  const Section *a = one->place->lop->section, *b = other->place->lop->section;
  if (!a || !sections_clash(a, b) || (search->menus.by_permit & RULE(OUTCOME_TIME_CLASH)))
    return false;
  if (!search->menus.has_permits && one->cost && other->cost) return true;
  plan_stage(search->menus.draft, one->place, SEATED);
  plan_stage(search->menus.draft, other->place, SEATED);
  return judge_staged(search, RULE(OUTCOME_TIME_CLASH), NULL).refusal;
}

/* Each pick has a later turn than the last, so a class is compared with each only once. */
static bool clashes_with_picks(Search *search, Choice *choice) {
  int at = choice->clashes_at - 1;
  if (at >= 0 && at < search->depth && search->picks[at].turn == choice->compared) return true;
  at = search->depth;
  while (at > 0 && search->picks[at - 1].turn > choice->compared) at--;
  for (choice->clashes_at = 0; at < search->depth && !choice->clashes_at; at++) {
    search->steps_left--;
    choice->compared = search->picks[at].turn;
    if (choices_clash(search, choice, search->picks[at].choice)) choice->clashes_at = at + 1;
  }
  return choice->clashes_at;
}

static bool can_pick(Search *search, Choice *choice) {
  for (int hops = 0; choice && !choice->picked && !choice->had && hops <= PARENTS_MAX; hops++) {
    search->steps_left--;
    if (choice->refusal || (choice->part->filled && !search->menus.has_permits) ||
        clashes_with_picks(search, choice)) {
      return false;
    }
    choice = choice->alone ? NULL : choice->parent;
  }
  return true;
}

/* What is still to be chosen: a class of a part, or a way of a menu. */
typedef struct Fork {
  Part *part;
  Menu *menu;
  i64 size; /* how many classes are left to try */
  i64 cost; /* the least that it adds */
} Fork;

static Fork fork_of_part(Search *search, Part *part) {
  Fork fork = {.part = part};
  part_examine(&search->menus, part);
  for (int i = 0; i < part->count; i++) {
    if (can_pick(search, part->choices[i]) && !fork.size++) fork.cost = part->choices[i]->cost;
  }
  return fork;
}

/* Its size is that of its smallest unfilled part. */
static Fork fork_of_way(Search *search, const Way *way) {
  Fork fork = {.size = INT32_MAX};
  for (int i = 0; i < way->count && fork.size; i++) {
    search->steps_left--;
    if (way->parts[i]->filled) continue;
    Fork part = fork_of_part(search, way->parts[i]);
    fork.size = smaller(fork.size, part.size);
    fork.cost += part.cost;
  }
  if (fork.size == INT32_MAX) fork.size = 1;
  return fork;
}

/* Keeps the narrowest fork, and adds up the costs of all. */
static void note_fork(Fork *narrowest, Fork fork) {
  fork.cost += narrowest->cost;
  narrowest->cost = fork.cost;
  if (fork.size < narrowest->size) *narrowest = fork;
}

static void survey_part(Search *search, Part *part, Fork *narrowest) {
  if (!part || part->filled || part->counted == search->turn || !narrowest->size) return;
  part->counted = search->turn;
  note_fork(narrowest, fork_of_part(search, part));
}

static void survey_menu(Search *search, Menu *menu, Fork *narrowest) {
  if (menu->counted == search->turn || !narrowest->size) return;
  menu->counted = search->turn;
  const Way *ways = menu_ways(&search->menus, menu), *way = menu->way;
  if (ways && !ways->next) way = menu->way = ways;
  for (int i = 0; way && i < way->count; i++) survey_part(search, way->parts[i], narrowest);
  if (way) return;
  Fork fork = {.menu = menu};
  for (way = ways; way; way = way->next) {
    Fork own = fork_of_way(search, way);
    if (own.size && (!fork.size || own.cost < fork.cost)) fork.cost = own.cost;
    fork.size += own.size;
  }
  note_fork(narrowest, fork);
}

/* The narrowest fork, with the cost of all. It has neither part nor menu if nothing is left to choose. */
static Fork survey_forks(Search *search) {
  Fork narrowest = {.size = INT64_MAX};
  search->turn++;
  search->steps_left -= search->goal_count + search->depth;
  for (int i = 0; i < search->goal_count; i++) {
    if (search->goals[i].menu) survey_menu(search, search->goals[i].menu, &narrowest);
  }
  for (int i = 0; i < search->depth; i++) {
    const Choice *choice = search->picks[i].choice;
    const Section *section = choice->place->lop->section;
    Menu *menu = choice->part->menu;
    if (choice->alone || !section_has_links(section)) continue;
    if (section->course->patterns) survey_menu(search, menu, &narrowest);
    if (section->course->patterns && !menu->way) continue;
    for (const Item *kind = section->needs; kind; kind = kind->next) {
      survey_part(search, menu_part(&search->menus, menu, kind->name), &narrowest);
    }
  }
  return narrowest;
}

static void keep_picks(Search *search, const char *permits) {
  Choice **choices = ARENA_NEW(search->menus.arena, Choice *, search->depth);
  if (!choices) return;
  for (int i = 0; i < search->depth; i++) choices[i] = search->picks[i].choice;
  search->best = (Timetable){search->goal_count, choices, search->depth, search->cost, permits};
  search->found = true;
}

static bool descend(Search *search);

static bool try_classes(Search *search, const Part *part) {
  int depth = search->depth;
  bool stops = false;
  for (int i = 0; i < part->count && !stops; i++) {
    Choice *choice = part->choices[i];
    if (search->found && search->cost + choice->cost >= search->best.cost) break;
    if (!can_pick(search, choice)) continue;
    pick(search, choice);
    stops = descend(search);
    unpick_to(search, depth);
  }
  return stops;
}

/* The cheapest way comes first, and then the others in their order. */
static bool try_ways(Search *search, Menu *menu) {
  const Way *cheapest = NULL;
  i64 least = INT64_MAX;
  for (const Way *way = menu->ways; way; way = way->next) {
    Fork fork = fork_of_way(search, way);
    if (!fork.size || fork.cost >= least) continue;
    cheapest = way;
    least = fork.cost;
  }
  menu->way = cheapest;
  bool stops = cheapest && descend(search);
  for (menu->way = menu->ways; menu->way && !stops; menu->way = menu->way->next) {
    if (menu->way != cheapest) stops = descend(search);
  }
  menu->way = NULL;
  return stops;
}

/* True if the search is over: it has what it came for, cannot get it, or has no steps left. */
static bool descend(Search *search) {
  const Menus *menus = &search->menus;
  search->cut_short |= search->steps_left < search->stop_at;
  if (search->cut_short || menus->draft->db->rc) return true;
  Fork fork = survey_forks(search);
  if (!fork.size || (search->found && search->cost + fork.cost >= search->best.cost)) return false;

  bool complete = !fork.part && !fork.menu;
  unsigned rules = !complete         ? rules_on_the_way(search)
                   : search->hopeful ? ALL_RULES & ~menus->deferred
                                     : ALL_RULES;
  const char *permits = NULL;
  /* A polish starts from a timetable that passed, so few of its paths are refused. */
  if (complete || (search->depth > 1 && !search->found)) {
    stage_picks(search);
    Outcome refusal = judge_staged(search, rules, &permits).refusal;
    if (refusal) {
      search->refusal = refusal;
      return (RULE(refusal) & RULES_OF_COURSES) && !menus->has_permits && !menus->crosses_courses;
    }
  }
  if (!complete) return fork.part ? try_classes(search, fork.part) : try_ways(search, fork.menu);
  keep_picks(search, permits);
  return !search->polishes;
}

/* Searches within this many steps, around the classes of `kept`. True if it stopped early. */
static bool search_around(Search *search, Timetable kept, i64 steps) {
  bool possible = true;
  search->cut_short = false;
  search->stop_at = search->steps_left - steps;
  for (int i = 0; i < kept.count; i++) pick(search, kept.choices[i]);
  for (int i = 0; i < search->goal_count && possible; i++) {
    Choice *choice = search->goals[i].choice;
    if (choice && (possible = can_pick(search, choice))) pick(search, choice);
  }
  bool stopped = possible && descend(search);
  unpick_to(search, 0);
  return stopped;
}

void search_want(Search *search, Goal goal) {
  Choice *choice = goal.choice;
  search->goals[search->goal_count++] = goal;
  if (!choice || choice->had) return;
  choice_examine(&search->menus, choice);
  if (!search->menus.has_permits && !search->menus.moves_to) return;
  plan_stage(search->menus.draft, choice->place, SEATED);
  choice->alone = !menus_judge(&search->menus, RULE(OUTCOME_INCOMPLETE), NULL).refusal;
}

/*
** Most goals fit around the classes chosen so far, which takes few steps. Starting afresh may spend
** half of what is left of the first half of the budget, so that hard wishes cannot starve easy ones.
*/
bool search_solve(Search *search) {
  search->found = search->polishes = false;
  search->refusal = OUTCOME_TIME_CLASH;
  bool stopped =
      search_around(search, search->best, smaller(search->steps_left, search->steps / 128));
  if (search->cut_short || (!stopped && search->best.count))
    search_around(search, (Timetable){0}, (search->steps_left - search->steps / 2) / 2);
  search->limited |= search->cut_short;
  search->goal_count = search->best.goals;
  return search->found;
}

void search_restore(Search *search, Timetable earlier) {
  search->best = earlier;
  search->goal_count = earlier.goals;
}

bool search_add(Search *search, Goal goal) {
  if (!menu_of_goal(goal)) return false;
  search_want(search, goal);
  return search_solve(search);
}

void search_narrow(Search *search, Timetable earlier) {
  Timetable wide = search->best;
  Timetable kept = {.choices = ARENA_NEW(search->menus.arena, Choice *, wide.count)};
  search_restore(search, earlier);
  for (int i = 0; kept.choices && i < wide.count; i++) {
    int goal = 0;
    while (goal < earlier.goals && search->goals[goal].menu != wide.choices[i]->part->menu) goal++;
    if (goal < earlier.goals) kept.choices[kept.count++] = wide.choices[i];
  }
  search->found = search->polishes = false;
  search_around(search, kept, search->steps_left / 2);
}

void search_polish(Search *search) {
  search->found = search->polishes = true;
  search_around(search, (Timetable){0}, smaller(search->steps_left, POLISH_STEPS));
}

bool search_is_hopeless(Search *search) {
  const Timetable *best = &search->best;
  for (int i = 0; i < best->count; i++)
    plan_stage(search->menus.draft, best->choices[i]->place, SEATED);
  menus_stage_company(&search->menus);
  const char *code = judge_staged(search, RULE(OUTCOME_MISSING_REQUISITE), NULL).lop;
  for (int i = 0; i < best->count && !search->menus.has_permits; i++) {
    if (code == class_code(best->choices[i]->place->lop)) return true;
  }
  return false;
}

/*
** Explaining. Where all of several things are needed, the refusal that comes first in the order of
** rules stands for them. Where any one would do, the last does: it is the nearest miss.
*/

static Outcome first_refusal(Outcome one, Outcome other) {
  return !one || (other && other < one) ? other : one;
}

static Outcome nearest_refusal(Outcome one, Outcome other) {
  return !one || !other ? OUTCOME_NONE : other > one ? other : one;
}

/* Why none of a needed part's classes would do even by itself, if that is so. */
static Outcome explain_need(Search *search, Part *part) {
  if (!part || part->filled) return OUTCOME_NONE;
  part_examine(&search->menus, part);
  Outcome refusal = part->count ? part->choices[0]->refusal : OUTCOME_INCOMPLETE;
  for (int i = 1; i < part->count; i++)
    refusal = nearest_refusal(refusal, part->choices[i]->refusal);
  return refusal;
}

/* Picks the class, and leaves it picked. */
static Outcome explain_pick(Search *search, Choice *choice) {
  Outcome refusal = OUTCOME_NONE;
  int depth = search->depth;
  pick(search, choice);
  for (int i = depth; i < search->depth; i++) {
    const Choice *each = search->picks[i].choice;
    const Section *section = each->place->lop->section;
    refusal = first_refusal(refusal, each->refusal);
    for (const Item *kind = section && !each->alone ? section->needs : NULL; kind;
         kind = kind->next) {
      refusal = first_refusal(
          refusal, explain_need(search, menu_part(&search->menus, each->part->menu, kind->name)));
    }
  }
  if (search->depth == 1) return refusal;
  if (search->steps_left < search->steps / 4) return refusal ? refusal : search->refusal;
  stage_picks(search);
  return first_refusal(refusal, judge_staged(search, rules_on_the_way(search), NULL).refusal);
}

static Outcome explain_part(Search *search, Part *part) {
  if (!part || part->filled) return OUTCOME_NONE;
  part_examine(&search->menus, part);
  Outcome refusal = OUTCOME_INCOMPLETE;
  for (int i = 0, depth = search->depth; i < part->count && refusal; i++) {
    Outcome own = explain_pick(search, part->choices[i]);
    refusal = i ? nearest_refusal(refusal, own) : own;
    unpick_to(search, depth);
  }
  return refusal;
}

static Outcome explain_menu(Search *search, Menu *menu) {
  Outcome refusal = OUTCOME_NONE;
  for (const Way *way = menu_ways(&search->menus, menu); way; way = way->next) {
    Outcome own = OUTCOME_NONE;
    for (int i = 0; i < way->count; i++)
      own = first_refusal(own, explain_part(search, way->parts[i]));
    refusal = way == menu->ways ? own : nearest_refusal(refusal, own);
  }
  return refusal;
}

static Outcome explain_class(Search *search, Choice *choice) {
  const Section *section = choice->place->lop->section;
  Menu *menu = choice->part->menu;
  Outcome refusal = explain_pick(search, choice);
  if (refusal || choice->alone || !section_has_links(section)) return refusal;
  for (const Item *kind = section->needs; kind; kind = kind->next) {
    refusal =
        first_refusal(refusal, explain_part(search, menu_part(&search->menus, menu, kind->name)));
  }
  return section->course->patterns ? first_refusal(refusal, explain_menu(search, menu)) : refusal;
}

Outcome search_explain(Search *search, Goal goal) {
  if (!goal.menu && !goal.choice) return OUTCOME_NO_SUCH_CLASS;
  for (int i = 0; i < search->best.count; i++) pick(search, search->best.choices[i]);
  Outcome refusal =
      goal.menu ? explain_menu(search, goal.menu) : explain_class(search, goal.choice);
  unpick_to(search, 0);
  return refusal ? refusal : search->refusal;
}
