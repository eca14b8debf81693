/*
** Seats are given in the draft as the turns go, so that every rule sees them, but are logged only at
** the end. Until then a student may be moved among them, and such a move is no drop: it leaves no
** trace, and no rule about dropping applies.
*/
#include "batch/allocation.h"

#include "engine/plan.h"
#include "engine/settle.h"
#include "engine/trial.h"
#include "engine/wishes.h"

typedef struct Ask {
  struct Ask *next; /* the same student's next wish */
  BatchRow *row;
  const char *code; /* the alternative that was given, while its classes can still be moved */
} Ask;

typedef struct Entrant {
  MapNode node;
  struct Entrant *previous;
  Student *student;
  const char *spelling;
  Ask *asks, **last_ask;
  int ask_count;
  Place **given; /* not yet logged */
  int given_count, given_size;
  const char *permits; /* those that they rely on */
  i64 steps_left;
  i64 failed_at; /* Allocation.moves when a turn last gave nothing, or -1 */
} Entrant;

typedef struct Allocation {
  Batch *batch;
  Ledger *ledger;
  void (*fill)(Batch *batch, void *argument);
  void *argument;
  char *counts;
  Draft draft;
  Map entrants;
  Entrant *last;
  i64 moves; /* each may have freed a seat */
  i64 turns;
  Search search;
  Arena menus;
} Allocation;

/* A numeric column takes 7 and 07 for one student, who must not get two turns. */
static const char *entrant_key(Draft *draft, const char *id) {
  static const char sql[] = "SELECT CAST(?1 AS NUMERIC) WHERE CAST(?1 AS NUMERIC) = ?1";
  if (student_id_is_plain(draft->schema, id)) return id;
  if (!draft->schema->student_id.foldable) {
    db_fail(draft->db, SQLITE_ERROR,
            "student ids have the collation %s, and a draft can only tell students apart by BINARY "
            "or NOCASE; use enroll_batch() with 'enroll_courses'",
            draft->schema->student_id.collation);
  }
  sqlite3_stmt *row = db_query(draft->db, sql, PARAMS(as_text(id)));
  const char *number = row ? arena_copy(&draft->arena, db_text(draft->db, row, 0)) : NULL;
  db_done(draft->db, row);
  return number ? number : id;
}

static void enter_wish(Allocation *allocation, BatchRow *row) {
  Draft *draft = &allocation->draft;
  const char *id = entrant_key(draft, row->student);
  Entrant *entrant = map_intern(&allocation->entrants, id, sizeof *entrant);
  Ask *ask = ARENA_NEW(&draft->arena, Ask, 1);
  if (!entrant || !ask) return;
  if (!entrant->student) {
    entrant->previous = allocation->last;
    entrant->student = student_find(draft, id);
    entrant->spelling = row->student;
    entrant->last_ask = &entrant->asks;
    entrant->steps_left = SEARCH_STEPS;
    entrant->failed_at = -1;
    allocation->last = entrant;
    if (entrant->student) settle_student_later(draft, entrant->student);
  }
  if (++entrant->ask_count > WISHES_MAX) {
    db_fail(draft->db, SQLITE_TOOBIG, "student %Q has more than %d wishes", row->student,
            WISHES_MAX);
  }
  ask->row = row;
  *entrant->last_ask = ask;
  entrant->last_ask = &ask->next;
  wishes_settle_later(draft, row->request);
}

static void seat_given(Draft *draft, const Entrant *entrant, bool seated) {
  for (int i = 0; i < entrant->given_count; i++)
    (seated ? place_seat : place_clear)(draft, entrant->given[i]);
}

/* Has the engine apply the seats that are not yet logged. They cannot be moved after this. */
static void confirm_given(Draft *draft, Entrant *entrant) {
  for (int i = 0; i < entrant->given_count; i++) {
    if (entrant->given[i]->seated) place_clear(draft, entrant->given[i]);
    plan_stage(draft, entrant->given[i], SEATED);
  }
  draft->permits = entrant->permits;
  plan_apply(draft, entrant->student, (Grant){.event = EVENT_ENROLLED});
  entrant->given_count = 0;
  entrant->permits = NULL;
  for (Ask *ask = entrant->asks; ask; ask = ask->next) ask->code = NULL;
}

static void give_timetable(Draft *draft, Entrant *entrant, const Timetable *timetable) {
  bool ends_claim = false;
  for (int i = 0; i < timetable->count; i++) {
    Place *place = place_make(draft, timetable->choices[i]->place->lop, entrant->student);
    Place **given = arena_make_room(&draft->arena, entrant->given, sizeof(Place *),
                                    entrant->given_count, &entrant->given_size);
    if (!place || !given) return;
    place_learn_seat(place, false);
    place->spelling = entrant->spelling;
    entrant->given = given;
    given[entrant->given_count++] = place;
    ends_claim |= place->ticket || place->expires_at;
  }
  if (timetable->permits) {
    entrant->permits = entrant->permits ? arena_printf(&draft->arena, "%s; %s", entrant->permits,
                                                       timetable->permits)
                                        : timetable->permits;
  }
  /* A hold or a place in a queue could not be given back after a move. */
  if (ends_claim) {
    confirm_given(draft, entrant);
    return;
  }
  for (int i = entrant->given_count - timetable->count; i < entrant->given_count; i++)
    place_seat(draft, entrant->given[i]);
}

static Search *start_search(Allocation *allocation, const Entrant *entrant) {
  Search *search = &allocation->search;
  arena_free(&allocation->menus);
  search_open(search, &allocation->draft, entrant->student, &allocation->menus);
  search->menus.waived = RULE(OUTCOME_CLOSED);
  search->steps_left = entrant->steps_left;
  return search;
}

static Goal find_goal(Search *search, const Ask *ask, const char *code) {
  Goal goal;
  if (!wishes_find_goal(&search->menus, code, ask->row->request->term, &goal))
    wishes_fail_for_term(search->menus.draft->db, code);
  return goal;
}

static bool is_open_ask(const Ask *ask) {
  return ask->row->outcome != OUTCOME_ENROLLED && ask->row->outcome != OUTCOME_ALREADY_ENROLLED;
}

/* A wish keeps its first refusal, which lesser wishes had no part in. A requisite may yet come. */
static bool is_explained(const Ask *ask) {
  return ask->row->outcome && ask->row->outcome != OUTCOME_MISSING_REQUISITE;
}

static bool has_choice(const Timetable *timetable) {
  for (int i = 0; i < timetable->count; i++) {
    const Part *part = timetable->choices[i]->part;
    if (part->count > 1 || part->menu->parts->next) return true;
  }
  return false;
}

/* Of the classes that would do, prefers those that leave time for the student's wishes of later rounds. */
static void choose_with_foresight(Search *search, const Entrant *entrant) {
  Timetable now = search->best;
  if (!has_choice(&now) || search->steps_left < SEARCH_STEPS * 3 / 4) return;
  bool limited = search->limited;
  i64 steps_left = search->steps_left;
  search_allow(search, LINK_STEPS);
  for (const Ask *ask = entrant->asks; ask && search->steps_left > LINK_STEPS / 2;
       ask = ask->next) {
    if (!ask->code && !ask->row->outcome)
      search_add(search, find_goal(search, ask, ask->row->request->codes[0]));
  }
  search_polish(search);
  if (search->best.goals > now.goals) search_narrow(search, now);
  search->limited = limited;
  search->steps_left += steps_left - LINK_STEPS;
}

/* Plans every wish that has a code: all of them if `moving`, or else those that are not yet met. */
static Outcome plan_asks(Allocation *allocation, Entrant *entrant, const Ask *newest, bool moving) {
  Search *search = start_search(allocation, entrant);
  search->menus.prefers_change = !newest;
  Goal goals[WISHES_MAX];
  goals[0] = (Goal){0};
  int count = newest != NULL;
  for (const Ask *ask = entrant->asks; ask; ask = ask->next) {
    if (!ask->code || (!moving && !is_open_ask(ask))) continue;
    Goal goal = find_goal(search, ask, ask->code);
    if (!goal.menu && !goal.choice) return OUTCOME_NO_SUCH_CLASS;
    goals[ask == newest ? 0 : count++] = goal;
  }
  for (int i = 0; i < count; i++) search_want(search, goals[i]);
  bool solved = search_solve(search);
  if (solved) choose_with_foresight(search, entrant);
  Outcome why = solved                           ? OUTCOME_NONE
                : moving || is_explained(newest) ? search->refusal
                                                 : search_explain(search, goals[0]);
  entrant->steps_left = search->steps_left;
  allocation->batch->limited |= search->limited;
  return why;
}

/* Chooses afresh for all that the student was given, and for `newest` if that is not NULL. */
static bool move_entrant(Allocation *allocation, Entrant *entrant, const Ask *newest) {
  Draft *draft = &allocation->draft;
  if (!entrant->given_count || !draft->has_sections || entrant->steps_left <= SEARCH_STEPS / 2)
    return false;
  seat_given(draft, entrant, false);
  if (plan_asks(allocation, entrant, newest, true) || draft->db->rc) {
    seat_given(draft, entrant, true);
    return false;
  }
  entrant->given_count = 0;
  entrant->permits = NULL;
  allocation->moves++;
  give_timetable(draft, entrant, &allocation->search.best);
  return true;
}

/* Gives the wish its code's classes, or returns why not. */
static Outcome try_ask(Allocation *allocation, Entrant *entrant, const Ask *ask) {
  Draft *draft = &allocation->draft;
  Outcome why = plan_asks(allocation, entrant, ask, false);
  bool move_may_help = why && why != OUTCOME_NO_SUCH_CLASS && why != OUTCOME_CLOSED;
  if (move_may_help && move_entrant(allocation, entrant, ask)) return OUTCOME_NONE;
  if (!why && !draft->db->rc) give_timetable(draft, entrant, &allocation->search.best);
  return why;
}

/* If so, it becomes the wish's code, so that no move takes it away. */
static bool has_an_alternative(Allocation *allocation, const Entrant *entrant, Ask *ask) {
  const Request *wish = ask->row->request;
  Search *search = start_search(allocation, entrant);
  for (int i = 0; i < wish->adds && !ask->code; i++) {
    if (goal_is_met(&search->menus, find_goal(search, ask, wish->codes[i])))
      ask->code = wish->codes[i];
  }
  return ask->code != NULL;
}

/* Tries the wish's alternatives in order. Its refusal is the first one's. */
static bool grant_ask(Allocation *allocation, Entrant *entrant, Ask *ask) {
  const Request *wish = ask->row->request;
  for (int i = 0; i < wish->adds; i++) {
    ask->code = wish->codes[i];
    Outcome refusal = try_ask(allocation, entrant, ask);
    if (!refusal) {
      ask->row->outcome = OUTCOME_ENROLLED;
      return true;
    }
    if (!i && !is_explained(ask)) ask->row->outcome = refusal;
  }
  ask->code = NULL;
  return false;
}

/* Two courses that each need the other can only come in one turn. */
static bool grant_with_partner(Allocation *allocation, Entrant *entrant, Ask *ask) {
  for (Ask *partner = entrant->asks; partner != ask; partner = partner->next) {
    if (partner->row->outcome != OUTCOME_MISSING_REQUISITE) continue;
    for (int i = 0; i < partner->row->request->adds && entrant->steps_left > 0; i++) {
      partner->code = partner->row->request->codes[i];
      bool granted = grant_ask(allocation, entrant, ask);
      ask->row->outcome = granted ? OUTCOME_ENROLLED : OUTCOME_MISSING_REQUISITE;
      if (!granted) continue;
      partner->row->outcome = OUTCOME_ENROLLED;
      return true;
    }
    partner->code = NULL;
  }
  return false;
}

/* A wish that was refused is tried again, since a move or a later wish may have made it fit. */
static bool take_turn_in_draft(Allocation *allocation, Entrant *entrant) {
  Db *db = allocation->draft.db;
  if (entrant->failed_at == allocation->moves) return false;
  if (++allocation->turns % 256 == 0) db_notice_interrupt(db);
  for (Ask *ask = entrant->asks; ask && !db->rc; ask = ask->next) {
    BatchRow *row = ask->row;
    if (!is_open_ask(ask)) continue;
    if (has_an_alternative(allocation, entrant, ask)) {
      row->outcome = OUTCOME_ALREADY_ENROLLED;
    } else if (grant_ask(allocation, entrant, ask) ||
               (row->outcome == OUTCOME_MISSING_REQUISITE &&
                grant_with_partner(allocation, entrant, ask))) {
      return true;
    }
  }
  entrant->failed_at = allocation->moves;
  return false;
}

/* Whether they have a seat in a full class, of a course that has room elsewhere. */
static bool is_in_the_way(Draft *draft, const Entrant *entrant) {
  for (int i = 0; i < entrant->given_count; i++) {
    const Class *lop = entrant->given[i]->lop;
    if (class_open_seats(lop) > 0 || !lop->section || !lop->section->course) continue;
    const Offering *offering = offering_of(draft->catalog, lop->section->course);
    for (int j = 0; offering && j < offering->count; j++) {
      const Section *section = offering->sections[j];
      bool replaces = section->course->patterns || sections_are_alternatives(section, lop->section);
      const Class *other = replaces ? class_find(draft, section_code(section), NULL) : NULL;
      if (other && class_open_seats(other) > 0) return true;
    }
  }
  return false;
}

/* Students chose without knowing who would come after them. Now those who can leave a full class do. */
static void make_room(Allocation *allocation, Entrant *first, const Entrant *end) {
  Draft *draft = &allocation->draft;
  for (Entrant *entrant = first; entrant != end && !draft->db->rc; entrant = map_next(entrant)) {
    if (is_in_the_way(draft, entrant)) move_entrant(allocation, entrant, NULL);
  }
}

static int tier_of(const Entrant *entrant) {
  return entrant->asks->row->group;
}

/* Plays the tier that begins with this student, and returns the first of the next. */
static Entrant *play_rounds(Allocation *allocation, Entrant *first) {
  Db *db = allocation->draft.db;
  Entrant *last = first;
  while (map_next(last) && tier_of(map_next(last)) == tier_of(first)) last = map_next(last);
  for (bool gave = true, forward = true; gave; forward = !forward) {
    const Entrant *end = forward ? map_next(last) : first->previous;
    gave = false;
    make_room(allocation, first, map_next(last));
    for (Entrant *entrant = forward ? first : last; entrant != end && !db->rc;
         entrant = forward ? map_next(entrant) : entrant->previous) {
      gave |= take_turn_in_draft(allocation, entrant);
    }
  }
  return map_next(last);
}

static void read_and_allocate(void *argument) {
  Allocation *allocation = argument;
  Batch *batch = allocation->batch;
  Draft *draft = &allocation->draft;
  batch_refill(batch, allocation->ledger, allocation->fill, allocation->argument);
  draft_open_guarded(draft, allocation->ledger, NULL, NULL);
  allocation->entrants = (Map){&draft->arena, draft->schema->student_id.ignores_case, NULL};
  allocation->last = NULL;
  for (int i = 0; i < batch->count && !draft->db->rc; i++) {
    if (!batch->rows[i].outcome) enter_wish(allocation, &batch->rows[i]);
  }
  /* Those who already wait come first, and nobody is promoted between turns. */
  settle_now(draft);
  for (Entrant *first = map_first(&allocation->entrants); first && !draft->db->rc;)
    first = play_rounds(allocation, first);
  for (Entrant *entrant = map_first(&allocation->entrants); entrant && !draft->db->rc;
       entrant = map_next(entrant)) {
    confirm_given(draft, entrant);
  }
  settle_now(draft);
  draft_write(draft);
  draft_close(draft);
  sqlite3_free(allocation->counts);
  allocation->counts = batch_count(batch, &allocation->ledger->db);
}

char *allocation_run(Batch *batch, Ledger *ledger, void (*fill)(Batch *batch, void *argument),
                     void *argument) {
  Allocation allocation = {.batch = batch, .ledger = ledger, .fill = fill, .argument = argument};
  arena_init(&allocation.menus, &ledger->db, NULL, 0);
  engine_guard(ledger, read_and_allocate, &allocation);
  arena_free(&allocation.menus);
  if (ledger->db.rc) batch_free(batch);
  return allocation.counts;
}
