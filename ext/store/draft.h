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
#include "store/request.h"

typedef struct Class Class;
typedef struct Student Student;
typedef struct Place Place;

typedef struct Draft {
  Ledger *ledger;
  Db *db;
  const Schema *schema;
  sqlite3_stmt *snapshot; /* keeps every read in one transaction */
  i64 now;
  bool initialised;
  bool guarded;      /* it is under the guard, and may be written at any time */
  bool needs_guard;  /* it is not, and its answers may differ from those of a draft that is */
  bool has_claims;   /* someone, somewhere, holds or waits */
  bool has_sections; /* there are rules that look at timetables */
  i64 stamp, offer_seconds;
  Catalog *catalog; /* NULL before enroll_init() */
  Catalog *own_catalog;
  Cause cause; /* of the changes being made */
  Arena arena;
  Map classes, students, pools;
  int regrouped; /* see reserves.c */

  /* What is yet to be written. */
  Class *changed_classes, **last_changed_class;
  Place *changed_places, **last_changed_place;
  Feed log;
  int log_size;
  bool needs_flush; /* it cannot take another request before it is written */

  /* The engine's. */
  Class *unsettled, **last_unsettled;
  Entry *plan; /* the change being put together */
  int planned, plan_size;
  const char *permits;   /* those that it relies on */
  bool defers_promotion; /* to a later call */
  bool promoted;         /* a waiter has got a seat or an offer */
  i64 settled;           /* holds expired and waiters promoted */
  i64 passed_over;       /* waiters who were examined and stay */

  i64 first_block[256];
} Draft;

/* Starts a draft, loading this class and whether this student sits in it. Both may be NULL. */
PRIVATE void draft_open(Draft *draft, Ledger *ledger, const char *code, const char *student);

/* The same under the guard. It first brings an outdated database up to date. */
PRIVATE void draft_open_guarded(Draft *draft, Ledger *ledger, const char *code,
                                const char *student);

/* A second draft at the same instant and for the same cause, which sees what the first has written. */
PRIVATE void draft_open_inner(Draft *draft, const Draft *outer, const char *code,
                              const char *student);
PRIVATE void draft_close(Draft *draft);

/* Brings ledger->schema and the settings up to date. */
PRIVATE void ledger_refresh(Ledger *ledger);

/* The schema alone. Inside a call it is up to date already. */
PRIVATE void ledger_refresh_schema(Ledger *ledger);

/* Stores what has changed since the draft was opened or last written. Needs the guard. */
PRIVATE void draft_write(Draft *draft);

/* Writes a guarded draft and opens an empty one at the same instant. */
PRIVATE void draft_restart(Draft *draft, const char *code, const char *student);

/* The same at a later instant, if the clock has moved on. */
PRIVATE void draft_keep_time(Draft *draft);

/* Makes the changes that follow this cause's, keeping a copy of its texts until they are logged. */
PRIVATE void draft_set_cause(Draft *draft, const Cause *cause);
PRIVATE bool draft_require_init(Draft *draft, const char *feature);

static inline bool draft_has_changes(const Draft *draft) {
  return draft->changed_classes || draft->changed_places || draft->log.rows;
}

#endif
