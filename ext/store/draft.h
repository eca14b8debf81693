/*
** A draft: the part of the database that a call has looked at, and what it would make of it.
**
** Every decision is made in a draft, which loads classes and students as they are asked for and
** changes only memory. draft_write() then stores the difference. So one piece of code serves a call
** that writes, one that only wants to know, and a batch of a million.
**
** After an error the functions here return NULL or do nothing, and accept NULL for what they need.
*/
#ifndef ENROLL_DRAFT_H
#define ENROLL_DRAFT_H

#include "db/feed.h"
#include "store/ledger.h"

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
typedef struct Class {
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
} Class;

typedef struct Student {
  MapNode node;
  struct Place *places;   /* every hold and wait, and the seats that have been asked about */
  const Profile *profile; /* set once places has the whole timetable */
} Student;

/* One student and one class. A program writing by hand can seat one who also holds or waits. */
typedef struct Place {
  Class *lop;
  Student *student;
  const char *spelling; /* of the student's id, for rows that are written */
  struct Place *next;   /* of the same student */
  struct Place *next_changed;
  i64 expires_at; /* of a hold, or 0 */
  i64 ticket;     /* in the queue, or 0 */
  i64 recheck_at; /* when a skipped waiter's own hold runs out, or 0 */
  bool seat_known, seated, was_seated;
  bool offered, promoted;
  bool claim_stored, claim_changed; /* its row in enroll_claim */
  bool changed, staged;
} Place;

typedef struct Draft {
  Ledger *ledger;
  Db *db;
  sqlite3_stmt *snapshot; /* keeps every read in one transaction */
  i64 now;
  bool initialised;
  bool has_claims; /* someone, somewhere, holds or waits */
  bool has_permits;
  i64 stamp, offer_seconds;
  Catalog *catalog; /* NULL when no rule table has rows */
  Catalog *own_catalog;
  Arena arena;
  Map classes, students;
  Class *changed_classes, **last_changed_class;
  Place *changed_places, **last_changed_place;
  Feed log; /* event, lop, sinh_vien, request_id */
  int log_size;
  Class *unsettled, **last_unsettled;
  Entry *plan; /* the change being put together */
  int planned, plan_size;
  i64 settled;    /* holds expired and waiters promoted */
  bool must_stop; /* it cannot take another request before it is written */
  i64 first_block[256];
} Draft;

/* draft.c */

/* Starts a draft, loading this class and whether this student sits in it. Both may be NULL. */
PRIVATE void draft_open(Draft *draft, Ledger *ledger, const char *code, const char *student);
PRIVATE void draft_close(Draft *draft);

/* Writes the draft and opens an empty one at the same instant. Needs the guard. */
PRIVATE void draft_restart(Draft *draft, const char *code, const char *student);

/* The same at a later instant, if the clock has moved on. */
PRIVATE void draft_keep_time(Draft *draft);

/* Runs work on a new draft under the guard, then settles and writes the draft. */
PRIVATE void draft_transact(Ledger *ledger, void (*work)(Draft *, void *), void *argument);

PRIVATE bool draft_require_init(Draft *draft, const char *feature);
PRIVATE void draft_log(Draft *draft, const char *word, const Class *lop, const char *student,
                       const char *request_id);

static inline bool draft_has_changes(const Draft *draft) {
  return draft->changed_classes || draft->changed_places || draft->log.rows;
}

/* write.c; needs the guard */

PRIVATE void draft_write(Draft *draft);

/* class.c */

/* The query that finds a class. As a call's opening query it also reads the settings. */
PRIVATE sqlite3_stmt *class_lookup(Db *db, const char *code, const char *student, bool opening);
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

/* student.c */

PRIVATE Student *student_find(Draft *draft, const char *id);

/* Whether comparing this id in C gives the same result as the column would. */
PRIVATE bool student_id_is_plain(const Schema *schema, const char *id);
PRIVATE void student_load_timetable(Draft *draft, Student *student);

/* Gives every seat in the class a Place, unless there are more than limit. */
PRIVATE void student_load_roster(Draft *draft, Class *lop, i64 limit);

static inline const char *student_id(const Student *student) {
  return map_key(&student->node);
}

/* place.c */

/* The student's place in the class, with its seat known. */
PRIVATE Place *place_find(Draft *draft, Class *lop, Student *student);

/* The same without asking the database. */
PRIVATE Place *place_make(Draft *draft, Class *lop, Student *student);
PRIVATE Place *place_of_row(Draft *draft, Class *lop, sqlite3_stmt *student_first);
PRIVATE void place_learn_seat(Place *place, bool seated);
PRIVATE bool place_has_row(Db *db, const Place *place);

/* Each keeps the class's counts in step. Any of them ends a wait. */
PRIVATE void place_seat(Draft *draft, Place *place);
PRIVATE void place_hold(Draft *draft, Place *place, i64 seconds, bool offered);
PRIVATE void place_clear(Draft *draft, Place *place);
PRIVATE void place_end_claim(Draft *draft, Place *place);
PRIVATE void place_join_queue(Draft *draft, Place *place);
PRIVATE void place_recheck_at(Draft *draft, Place *place, i64 instant);
PRIVATE void place_log(Draft *draft, const Place *place, const char *word, const char *request_id);

static inline Standing place_standing(const Draft *draft, const Place *place) {
  return place->seated ? SEATED : place->expires_at > draft->now ? HOLDING : ABSENT;
}

/* plan.c: one student's change is staged, judged, then applied or discarded */

PRIVATE void plan_stage(Draft *draft, Place *place, Standing after);

/* Also drops the student's other classes of the same course and kind. */
PRIVATE void plan_drop_alternatives(Draft *draft, const Place *place);
PRIVATE Verdict plan_judge(Draft *draft, Student *student, unsigned rules);
PRIVATE void plan_discard(Draft *draft);

/* How the adds of a plan are to be recorded. */
typedef struct Grant {
  const char *word; /* for the log */
  i64 seconds;      /* of a hold */
  bool offered;
  const char *request_id;
} Grant;

PRIVATE void plan_apply(Draft *draft, Student *student, Grant grant);

/* settle.c */

PRIVATE void settle_later(Draft *draft, Class *lop);
PRIVATE void settle_student_later(Draft *draft, const Student *student);
PRIVATE void settle_now(Draft *draft);
PRIVATE void settle_expiries(Draft *draft, Class *lop);

/* waitlist.c */

/* Gives the class's free seats to its eligible waiters, in order. */
PRIVATE void waitlist_promote(Draft *draft, Class *lop);

/* Has the student's waits examined again, now that their timetable has changed. */
PRIVATE void waitlist_reconsider(Draft *draft, const Student *student);

/* Stages a seat as a waiter gets it, and judges it by every rule but `incomplete`. */
PRIVATE Verdict waitlist_stage(Draft *draft, Place *place);

/* Replaces what is staged with an offer. */
PRIVATE void waitlist_offer(Draft *draft, Place *place, const char *request_id);

/* engine.c */

PRIVATE void engine_decide(Draft *draft, const Request *request, Answer *answer);

/* replay.c; all need the guard */

/* engine_decide(), unless the request id has been seen. False if it belongs to another call. */
PRIVATE bool engine_serve(Draft *draft, const Request *request, Answer *answer);
PRIVATE void engine_serve_or_fail(Draft *draft, const Request *request, Answer *answer);

/* Readies a draft that may hold other requests to take this one, as if it came alone. */
PRIVATE void engine_make_way(Draft *draft, const Request *request);

#endif
