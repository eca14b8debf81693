/*
** What one student may choose from. A menu is a course in a term; it has a part for each kind, and
** each part has a choice for each class. A class of no course is a menu by itself.
*/
#ifndef ENROLL_MENU_H
#define ENROLL_MENU_H

#include "rules/offering.h"
#include "store/place.h"

/* A longer chain of parents is taken for a circle. */
enum { PARENTS_MAX = 16 };

typedef struct Choice {
  Place *place; /* see place_or_vacant() */
  Place vacant;
  struct Part *part;
  bool had;        /* the student has this seat and keeps it */
  bool examined;   /* the next three are known */
  Outcome refusal; /* of the class by itself */
  struct Choice *parent;
  i64 cost; /* the scarcer its seats, the higher */

  /* The search's. */
  bool picked;
  bool alone;     /* it is wished for, and needs no linked class */
  i64 compared;   /* the turn of the last pick that it has been compared with */
  int clashes_at; /* 1 + the index of that pick, if they clash */
} Choice;

typedef struct Part {
  struct Part *next;
  struct Menu *menu;
  const Name *kind;
  Choice **choices; /* cheapest first, once examined */
  int count, size;
  bool examined;
  int filled;  /* choices had or picked */
  i64 counted; /* the search's */
} Part;

/* The parts that make up the course: one of its patterns, or with none, each kind that it offers. */
typedef struct Way {
  struct Way *next;
  Part **parts;
  int count;
} Way;

typedef struct Menu {
  struct Menu *next;
  const Section *first; /* gives the course and term; NULL if there is no course */
  Part *parts;
  Way *ways;
  bool ruled_out; /* it cannot be taken beside the others */
  bool listed;    /* in the answer */

  /* The search's. */
  const Way *way;
  i64 counted;
} Menu;

typedef struct Menus {
  Draft *draft;
  Student *student;
  Arena *arena;
  unsigned waived;       /* RULE() of each refusal that does not count */
  const Place *moves_to; /* if not NULL, the student leaves its alternatives */
  bool leaves_course;    /* and any other class of its course that is not picked */
  bool
      prefers_change; /* of two classes that cost the same, one that the student has not been in wins */

  Menu *list;
  bool has_permits;     /* the student has some */
  unsigned by_permit;   /* rules that a permit on one class may waive for another taken with it */
  bool crosses_courses; /* a class has its parent in another course */
  unsigned deferred;    /* rules that refuse some class alone, but not in the company of others */
} Menus;

/* What a wish asks for: a whole course, or one class with what it needs. Neither if it is unknown. */
typedef struct Goal {
  Menu *menu;
  Choice *choice;
} Goal;

/* The student's place in the class. If they have none, it is `vacant`, which their list does not keep. */
PRIVATE Place *place_or_vacant(Draft *draft, Class *lop, Student *student, Place *vacant);

static inline Menu *menu_of_goal(Goal goal) {
  return goal.choice ? goal.choice->part->menu : goal.menu;
}

PRIVATE void menus_open(Menus *menus, Draft *draft, Student *student, Arena *arena);

/* Each is NULL only after an error. */
PRIVATE Menu *menus_course(Menus *menus, const Section *section);
PRIVATE Choice *menus_class(Menus *menus, Class *lop);
PRIVATE Part *menu_part(Menus *menus, Menu *menu, const Name *kind);
PRIVATE const Way *menu_ways(Menus *menus, Menu *menu);

/* These load the classes, and have the engine judge each by itself. */
PRIVATE void choice_examine(Menus *menus, Choice *choice);
PRIVATE void part_examine(Menus *menus, Part *part);

/* Stages a class of each part that has none staged, as a hope of what may yet be taken. */
PRIVATE void menus_stage_company(Menus *menus);

/* Judges what is staged, with the classes that the student leaves, and discards it. */
PRIVATE Verdict menus_judge(Menus *menus, unsigned rules, const char **permits);

/* Whether the student has it already. */
PRIVATE bool goal_is_met(Menus *menus, Goal goal);

#endif
