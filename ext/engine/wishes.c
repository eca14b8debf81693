/*
** Wishes are met in order, each by its first alternative that fits beside the earlier ones. That is
** the best plan, unless a class is allowed only in the company of a later wish. Then a second pass
** takes such classes on trust, and goes back on its choices if the company does not come.
*/
#include "engine/wishes.h"

#include "db/json.h"
#include "engine/engine.h"
#include "engine/plan.h"
#include "engine/settle.h"
#include "store/answers.h"
#include "values/fold.h"

typedef struct Wish {
  int first, count; /* its alternatives, among the request's codes */
  bool had;         /* the student has one of them already */
  int taken;        /* which of them the plan has, or `count` for none */
  int trying;       /* the same, in the second pass */
  Outcome why;
} Wish;

typedef struct Planner {
  Search search;
  const Request *request;
  Goal *goals; /* one for each code */
  Wish wishes[WISHES_MAX];
  int count;
  Timetable plan;
} Planner;

void wishes_fail_for_term(Db *db, const char *code) {
  db_fail(db, SQLITE_ERROR,
          "course %Q is open in more than one term; say which, as in "
          "'{\"term\": \"spring\", \"wishes\": [\"A\"]}'",
          code);
}

static bool is_in_term(const Section *section, const char *folded_term) {
  return section && section->term && strcmp(map_key(&section->term->node), folded_term) == 0;
}

static bool is_open(Menus *menus, const Section *section) {
  Class *lop = class_find(menus->draft, section_code(section), NULL);
  Place place = {.lop = lop, .student = menus->student, .spelling = student_id(menus->student)};
  if (!lop) return false;
  plan_stage(menus->draft, &place, SEATED);
  return !menus_judge(menus, RULE(OUTCOME_CLOSED), NULL).refusal;
}

/* A class of the one term in which the course is open, or of its first. NULL if there are two such. */
static const Section *find_open_term(Menus *menus, const Offering *offering) {
  const Section *first = offering->sections[0], *open = NULL;
  int same = 1;
  while (same < offering->count && offering->sections[same]->term == first->term) same++;
  for (int i = 0; same < offering->count && i < offering->count; i++) {
    const Section *section = offering->sections[i];
    if ((open && open->term == section->term) || !is_open(menus, section)) continue;
    if (open) return NULL;
    open = section;
  }
  return open ? open : first;
}

bool wishes_find_goal(Menus *menus, const char *code, const char *term, Goal *goal) {
  char folded[ID_SIZE];
  if (term) name_fold(term, folded);
  const Offering *offering = offering_named(menus->draft->catalog, code);
  *goal = (Goal){0};
  if (!offering) {
    Class *lop = class_find(menus->draft, code, NULL);
    if (lop && (!term || is_in_term(lop->section, folded))) goal->choice = menus_class(menus, lop);
    return true;
  }
  const Section *section = term ? NULL : find_open_term(menus, offering);
  for (int i = 0; term && !section && i < offering->count; i++) {
    if (is_in_term(offering->sections[i], folded)) section = offering->sections[i];
  }
  if (section) goal->menu = menus_course(menus, section);
  return section || term;
}

void wishes_settle_later(Draft *draft, const Request *request) {
  for (int i = 0; draft->has_claims && i < request->adds; i++) {
    const Offering *offering = offering_named(draft->catalog, request->codes[i]);
    const char *code = offering ? section_code(offering->sections[0]) : request->codes[i];
    settle_course_later(draft, class_find(draft, code, NULL));
  }
}

/* False, with the answer given, if a course needs its term named. */
static bool read_wishes(Planner *planner, Answer *answer) {
  const Request *request = planner->request;
  Menus *menus = &planner->search.menus;
  for (int i = 0; i < request->adds && !menus->draft->db->rc; i++) {
    if (request->ranks[i] != RANK_ALTERNATIVE)
      planner->wishes[planner->count++] = (Wish){.first = i};
    Wish *wish = &planner->wishes[planner->count - 1];
    wish->taken = ++wish->count;
    if (!wishes_find_goal(menus, request->codes[i], request->term, &planner->goals[i])) {
      answer->outcome = OUTCOME_INVALID;
      id_copy(answer->lop, request->codes[i]);
      return false;
    }
    wish->had |= goal_is_met(menus, planner->goals[i]);
  }
  return !menus->draft->db->rc;
}

static void plan_in_order(Planner *planner) {
  Search *search = &planner->search;
  for (Wish *wish = planner->wishes; wish < planner->wishes + planner->count; wish++) {
    const Goal *goals = planner->goals + wish->first;
    for (wish->taken = 0; !wish->had && wish->taken < wish->count; wish->taken++) {
      if (search_add(search, goals[wish->taken])) break;
      if (!wish->taken) wish->why = search_explain(search, goals[0]);
    }
  }
  planner->plan = search->best;
}

/* Leaves open only the menus of later wishes that would each fit beside what has been chosen. */
static void rule_out_menus(Planner *planner, int next) {
  Search *search = &planner->search;
  Timetable chosen = search->best;
  for (Menu *menu = search->menus.list; menu; menu = menu->next)
    menu->ruled_out = !search->menus.crosses_courses;
  for (int i = next < planner->count ? planner->wishes[next].first : INT32_MAX;
       i < planner->request->adds; i++) {
    if (search_add(search, planner->goals[i])) menu_of_goal(planner->goals[i])->ruled_out = false;
    search_restore(search, chosen);
  }
}

static bool keep_if_accepted(Planner *planner) {
  Search *search = &planner->search;
  int goals = search->goal_count;
  search->hopeful = false;
  bool accepted = search_solve(search);
  search->hopeful = true;
  search->goal_count = goals;
  if (!accepted) return false;
  planner->plan = search->best;
  for (int i = 0; i < planner->count; i++) planner->wishes[i].taken = planner->wishes[i].trying;
  return true;
}

/* Tries the plans that rank above the first pass's, best first. `ahead`: this one already does. */
static bool plan_on_trust(Planner *planner, int next, bool ahead) {
  Search *search = &planner->search;
  if (search->limited || search->menus.draft->db->rc) return false;
  if (ahead && (search->menus.deferred & RULE(OUTCOME_MISSING_REQUISITE))) {
    rule_out_menus(planner, next);
    if (search_is_hopeless(search)) return false;
  }
  if (next == planner->count) return ahead && keep_if_accepted(planner);
  Wish *wish = &planner->wishes[next];
  Timetable chosen = search->best;
  for (wish->trying = 0; wish->trying <= (wish->had ? 0
                                          : ahead   ? wish->count
                                                    : wish->taken);
       wish->trying++) {
    bool skips = wish->had || wish->trying == wish->count;
    if ((skips || search_add(search, planner->goals[wish->first + wish->trying])) &&
        plan_on_trust(planner, next + 1, ahead || wish->trying < wish->taken)) {
      return true;
    }
    search_restore(search, chosen);
  }
  return false;
}

static bool is_unmet(const Wish *wish) {
  return !wish->had && wish->taken == wish->count;
}

static void find_plan(Planner *planner) {
  Search *search = &planner->search;
  plan_in_order(planner);
  if (search->menus.deferred) {
    Goal goals[WISHES_MAX];
    memcpy(goals, search->goals, sizeof(Goal) * (size_t)search->goal_count);
    search_restore(search, (Timetable){0});
    search->hopeful = true;
    bool improved = plan_on_trust(planner, 0, false);
    search->hopeful = false;
    if (!improved) memcpy(search->goals, goals, sizeof(Goal) * (size_t)planner->plan.goals);
    search_restore(search, planner->plan);
    for (Wish *wish = planner->wishes; improved && wish < planner->wishes + planner->count;
         wish++) {
      if (!is_unmet(wish)) continue;
      search_add(search, planner->goals[wish->first]);
      search_restore(search, planner->plan);
      wish->why = search_explain(search, planner->goals[wish->first]);
    }
  }
  search_polish(search);
}

/* A wish is shown as it was given: a code, or an array. */
static void append_wish(sqlite3_str *json, const Request *request, const Wish *wish) {
  bool is_array = request->ranks[wish->first] == RANK_ARRAY;
  sqlite3_str_appendall(json, is_array ? "{\"wish\":[" : "{\"wish\":");
  json_append_strings(json, request->codes + wish->first, wish->count);
  sqlite3_str_appendall(json, is_array ? "],\"why\":\"" : ",\"why\":\"");
  sqlite3_str_appendall(json, outcome_word(wish->why));
  sqlite3_str_appendall(json, "\"}");
}

static void describe_plan(const Planner *planner, const Request *taken, Answer *answer) {
  const Request *request = planner->request;
  Draft *draft = planner->search.menus.draft;
  const Wish *first_unmet = NULL;
  bool some_met = false;
  sqlite3_str *json = sqlite3_str_new(draft->db->handle);
  sqlite3_str_appendall(json, "{\"classes\":[");
  json_append_strings(json, taken->codes, taken->adds);
  sqlite3_str_appendall(json, "],\"unmet\":[");
  for (const Wish *wish = planner->wishes; wish < planner->wishes + planner->count; wish++) {
    some_met |= !is_unmet(wish);
    if (!is_unmet(wish)) continue;
    if (first_unmet) sqlite3_str_appendall(json, ",");
    if (!first_unmet) first_unmet = wish;
    append_wish(json, request, wish);
  }
  sqlite3_str_appendall(json, planner->search.limited ? "],\"limited\":true}" : "]}");
  char *text = db_finish_string(draft->db, json);
  answer->plan = arena_take(draft_answers(draft, request), text);
  answer->limited = planner->search.limited;
  answer->outcome = !first_unmet ? OUTCOME_ENROLLED : some_met ? OUTCOME_PARTIAL : first_unmet->why;
  id_copy(answer->lop, taken->adds ? taken->codes[0] : request->codes[0]);
}

static int list_menu(const Timetable *plan, Menu *menu, const char **codes) {
  int count = 0;
  for (const Part *part = menu->listed ? NULL : menu->parts; part; part = part->next) {
    for (int i = 0; i < plan->count; i++) {
      if (plan->choices[i]->part == part) codes[count++] = class_code(plan->choices[i]->place->lop);
    }
  }
  menu->listed = true;
  return count;
}

/* By wish and then by kind. Parents from other courses come last. */
static int list_classes(const Search *search, const char **codes) {
  int count = 0;
  for (int i = 0; i < search->goal_count; i++)
    count += list_menu(&search->best, menu_of_goal(search->goals[i]), codes + count);
  for (Menu *menu = search->menus.list; menu && count < search->best.count; menu = menu->next)
    count += list_menu(&search->best, menu, codes + count);
  return count;
}

/* The classes are taken as enroll_all() would take them, which settles and judges them once more. */
static void take_plan(Planner *planner, Answer *answer) {
  const Request *request = planner->request;
  const char *codes[PICKS_MAX];
  Request take = {VERB_ALL, request->student, codes, .adds = list_classes(&planner->search, codes),
                  .cause = request->cause};
  if (take.adds) engine_decide(planner->search.menus.draft, &take, answer);
  if (outcome_is_refusal(answer->outcome)) {
    take.adds = 0;
    for (Wish *wish = planner->wishes; wish < planner->wishes + planner->count; wish++) {
      if (!is_unmet(wish)) wish->why = answer->outcome;
      wish->taken = wish->count;
    }
  }
  describe_plan(planner, &take, answer);
}

void wishes_decide(Draft *draft, const Request *request, Answer *answer) {
  Student *student = student_find(draft, request->student);
  if (!student) return;
  wishes_settle_later(draft, request);
  settle_student_later(draft, student);
  settle_now(draft);

  /* A batch keeps its draft for many requests, so the menus have memory of their own. */
  Arena arena;
  arena_init(&arena, draft->db, NULL, 0);
  Planner planner;
  planner.request = request;
  planner.count = 0;
  planner.goals = ARENA_NEW(&arena, Goal, request->adds);
  search_open(&planner.search, draft, student, &arena);
  if (planner.goals && read_wishes(&planner, answer)) {
    find_plan(&planner);
    if (!draft->db->rc) take_plan(&planner, answer);
  }
  arena_free(&arena);
}
