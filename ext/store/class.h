/* Classes in a draft, and the arithmetic of their seats. */
#ifndef ENROLL_CLASS_H
#define ENROLL_CLASS_H

#include "store/draft.h"

/* What a class has to give a waiter. */
typedef enum Vacancy {
  VACANCY_OPEN,     /* a seat for anyone */
  VACANCY_RESERVED, /* only seats that are kept for cohorts */
  VACANCY_IN_POOL,  /* a seat, but the pool is full: only for a move within the pool */
  VACANCY_KINDS
} Vacancy;

/* How much of a queue need not be examined again; engine/waitlist.c tells how. Stored as a blob. */
typedef struct Bookmark {
  i64 epoch;                 /* the rules under which it holds */
  i64 passed[VACANCY_KINDS]; /* waiters up to this ticket cannot take such a vacancy */
  uint64_t wanted;           /* reserve_bit() of the cohorts of those passed for a reserved seat */
} Bookmark;

/*
** Before enroll_init() nothing records a capacity. capacity then starts as con_lai and enrolled as
** 0, which gives the same arithmetic without counting the roster.
*/
struct Class {
  MapNode node;           /* keyed by the code as lop.ma spells it */
  const Section *section; /* NULL unless draft->has_sections */
  bool loaded;            /* one that is only part of a timetable has nothing below */
  i64 rowid;              /* in lop, if schema.class_rowids */
  i64 con_lai, capacity, enrolled, held, waiting, tickets;
  bool cancelled;
  struct {
    i64 con_lai, enrolled, drift;
    bool has_drift, has_reserve_use;
    Bookmark bookmark;
  } stored;             /* as the database has it */
  i64 *reserve_use;     /* the stamp, then Entry.reserve_use; NULL if no reserve is in force */
  struct PoolUse *pool; /* or NULL */
  Class *next_in_pool;
  bool roster_loaded; /* every seat in it has a Place */
  bool row_changed;   /* in enroll_class */
  bool changed;
  Class *next_changed;

  /* The engine's. */
  Bookmark bookmark;
  Place *again;         /* waiters behind the bookmark who must be examined again, in order */
  i64 revisit;          /* the first waiter of this walk whose refusal may not last, or 0 */
  bool holds_expired;   /* those that were due */
  bool rechecks_loaded; /* likewise */
  bool freed_seat;      /* since it was last settled */
  bool closing;         /* it is being merged away, so nobody is promoted into it */
  bool unsettled;
  Class *next_unsettled;
};

/* The query that finds a class. As a call's opening query it also reads the settings. */
PRIVATE sqlite3_stmt *class_lookup(Ledger *ledger, const char *code, const char *student,
                                   bool opening);
PRIVATE Class *class_from_lookup(Draft *draft, sqlite3_stmt *row, Student *student);

/* The columns of that query. */
enum {
  LOOKUP_CODE,
  LOOKUP_CON_LAI,
  LOOKUP_SEATED,
  LOOKUP_KEY,
  LOOKUP_CAPACITY,
  LOOKUP_ENROLLED,
  LOOKUP_HELD,
  LOOKUP_WAITING,
  LOOKUP_TICKETS,
  LOOKUP_BOOKMARK,
  LOOKUP_RESERVE_USE,
  LOOKUP_DRIFT,
  LOOKUP_FREED,
  LOOKUP_FRESH,
  LOOKUP_CANCELLED,
  LOOKUP_POOL,
  LOOKUP_FORMAT,
  LOOKUP_STAMP,
  LOOKUP_OFFER_SECONDS,
  LOOKUP_RUSH,
  LOOKUP_SYNC,
  LOOKUP_HAS_CLAIMS /* whether the student holds or waits; NULL if nobody does */
};

/* The loaded class, or NULL. Naming the student, who may be NULL, saves a query later. */
PRIVATE Class *class_find(Draft *draft, const char *code, Student *student);

/* The same, failing if there is no such class. Before enroll_init() it counts the roster too. */
PRIVATE Class *class_require(Draft *draft, const char *code);

/* The class that lop.ma spells this way, loaded or not. */
PRIVATE Class *class_named(Draft *draft, const char *code);
PRIVATE bool class_load(Draft *draft, Class *lop);
PRIVATE i64 class_count_roster(Db *db, const char *code);

/* Turns the counts of a class that has no recorded capacity into true ones. */
PRIVATE void class_count_if_unrecorded(Draft *draft, Class *lop);

/* False unless the column is an integer of a sane size. */
PRIVATE bool class_read_count(sqlite3_stmt *row, int column, i64 *count);

/* False unless the column is a blob of exactly this size. */
PRIVATE bool class_read_blob(Db *db, sqlite3_stmt *row, int column, void *into, size_t size);

/* Adds these to its counts, and moves con_lai to match. */
PRIVATE void class_adjust(Draft *draft, Class *lop, i64 capacity, i64 enrolled, i64 held);
PRIVATE void class_touch_row(Draft *draft, Class *lop);

/* The seats that a newcomer could take, in the class and its pool. */
PRIVATE i64 class_open_seats(const Class *lop);

static inline const char *class_code(const Class *lop) {
  return map_key(&lop->node);
}

static inline i64 class_room(const Class *lop) {
  return larger(0, lop->capacity - lop->enrolled - lop->held);
}

static inline i64 class_drift(const Class *lop) {
  return lop->capacity - lop->enrolled - lop->held - lop->con_lai;
}

/* The two differ only after a hand edit, and then neither may oversell the class. */
static inline i64 class_free_seats(const Class *lop) {
  return larger(0, smaller(lop->con_lai, class_room(lop)));
}

#endif
