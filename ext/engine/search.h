/* Finding classes that meet a student's goals together. It only proposes: the engine judges. */
#ifndef ENROLL_SEARCH_H
#define ENROLL_SEARCH_H

#include "engine/menu.h"

/* A step is about the work of looking at one class once. */
enum {
  SEARCH_STEPS = 4000000,
  LINK_STEPS = 400000, /* to find the linked classes of one class */
  PICKS_MAX = 400
};

/* Classes that the engine has accepted together. It is a value: a copy can be put back later. */
typedef struct Timetable {
  int goals; /* it meets this many of Search.goals */
  Choice **choices;
  int count;
  i64 cost;
  const char *permits; /* those that it relies on */
} Timetable;

typedef struct Search {
  Menus menus;
  Timetable best;
  i64 steps, steps_left;
  bool limited; /* a goal was given up for want of steps */
  bool hopeful; /* the deferred rules are not judged */

  Goal goals[WISHES_MAX];
  int goal_count;

  /* Of one descent. */
  struct {
    Choice *choice;
    i64 turn;
  } picks[PICKS_MAX];
  int depth;
  i64 turn, cost, stop_at;
  bool found, polishes, cut_short;
  Outcome refusal; /* the engine's last */
} Search;

PRIVATE void search_open(Search *search, Draft *draft, Student *student, Arena *arena);

/* Gives it a new budget. It starts with SEARCH_STEPS. */
PRIVATE void search_allow(Search *search, i64 steps);

/* Adds a goal for the next search_solve() to meet. */
PRIVATE void search_want(Search *search, Goal goal);

/* search_want() and search_solve(), for a goal that may be unknown. */
PRIVATE bool search_add(Search *search, Goal goal);

/* Makes `best` meet every goal, moving among classes if need be. If it cannot, it forgets the new goals. */
PRIVATE bool search_solve(Search *search);

/* Goes back to the goals of an earlier `best`, but in the classes that they now have, if the engine allows. */
PRIVATE void search_narrow(Search *search, Timetable earlier);

/* Goes back to an earlier `best`, and to its goals. */
PRIVATE void search_restore(Search *search, Timetable earlier);

/* Looks a little longer for classes that meet the same goals and spare scarce seats. */
PRIVATE void search_polish(Search *search);

/* The refusal that best explains why search_solve() has just failed on this goal. */
PRIVATE Outcome search_explain(Search *search, Goal goal);

/* Whether `best` lacks a requisite that no menu still open could supply. */
PRIVATE bool search_is_hopeless(Search *search);

#endif
