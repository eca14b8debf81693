/* Classes in a draft. */
#ifndef ENROLL_CLASS_H
#define ENROLL_CLASS_H

#include "store/draft.h"

/* How much of a queue need not be examined again. Stored as a blob; any other bytes mean "none". */
typedef struct Bookmark {
  i64 epoch;       /* the catalog_epoch() in which it holds */
  i64 open;        /* waiters up to this ticket can take no seat at all */
  i64 kept;        /* waiters up to this ticket can take no seat that is kept for a cohort… */
  uint64_t wanted; /* …unless for one of these, by reserve_bit() */
} Bookmark;

/*
** Before enroll_init() nothing records a capacity. capacity then starts as con_lai and enrolled as
** 0, which gives the same arithmetic without counting the roster.
*/
struct Class {
  MapNode node;           /* keyed by the code as lop.ma spells it */
  const Section *section; /* NULL when no rule table has rows */
  bool loaded;            /* one that is only part of a timetable has nothing below */
  i64 rowid;              /* in lop, if schema.class_rowids */
  i64 con_lai, stored_con_lai;
  i64 capacity, enrolled, held, waiting, tickets;
  Bookmark bookmark;
  i64 *reserve_use;     /* the stamp, then Entry.reserve_use; NULL if no reserve is in force */
  struct Place *again;  /* a waiter behind the bookmark whose timetable has changed */
  bool roster_loaded;   /* every seat in it has a Place */
  bool holds_expired;   /* those that were due */
  bool rechecks_loaded; /* likewise */
  bool row_changed;     /* in enroll_class, beyond what the triggers keep up */
  bool changed, unsettled;
  struct Class *next_changed, *next_unsettled;
};

/* The query that finds a class. As a call's opening query it also reads the settings. */
PRIVATE sqlite3_stmt *class_lookup(Ledger *ledger, const char *code, const char *student,
                                   bool opening);
PRIVATE Class *class_from_lookup(Draft *draft, sqlite3_stmt *row, Student *student);

enum { LOOKUP_FORMAT = 11, LOOKUP_STAMP, LOOKUP_OFFER_SECONDS, LOOKUP_RUSH, LOOKUP_HAS_CLAIMS };

/* The loaded class, or NULL. Naming the student, who may be NULL, saves a query later. */
PRIVATE Class *class_find(Draft *draft, const char *code, Student *student);

/* The class that lop.ma spells this way, loaded or not. */
PRIVATE Class *class_named(Draft *draft, const char *code);
PRIVATE bool class_load(Draft *draft, Class *lop);
PRIVATE i64 class_count_roster(Db *db, const char *code);

/* Turns the counts of a class that has no recorded capacity into true ones. */
PRIVATE void class_count_if_unrecorded(Draft *draft, Class *lop);

/* False unless the column is an integer of a sane size. */
PRIVATE bool class_read_count(sqlite3_stmt *row, int column, i64 *count);
PRIVATE void class_adjust(Draft *draft, Class *lop, i64 capacity, i64 enrolled, i64 held);
PRIVATE void class_touch_row(Draft *draft, Class *lop);

static inline const char *class_code(const Class *lop) {
  return map_key(&lop->node);
}

static inline i64 class_room(const Class *lop) {
  return larger(0, lop->capacity - lop->enrolled - lop->held);
}

/* The two differ only after a hand edit, and then neither may oversell the class. */
static inline i64 class_free_seats(const Class *lop) {
  return larger(0, smaller(lop->con_lai, class_room(lop)));
}

#endif
