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
  i64 settled;      /* holds expired and waiters promoted */
  bool needs_flush; /* it cannot take another request before it is written */
  i64 first_block[256];
} Draft;

/* Starts a draft, loading this class and whether this student sits in it. Both may be NULL. */
PRIVATE void draft_open(Draft *draft, Ledger *ledger, const char *code, const char *student);
PRIVATE void draft_close(Draft *draft);

/* Brings ledger->schema and the settings up to date. */
PRIVATE void ledger_refresh(Ledger *ledger);

/* Writes the draft and opens an empty one at the same instant. Needs the guard. */
PRIVATE void draft_restart(Draft *draft, const char *code, const char *student);

/* The same at a later instant, if the clock has moved on. */
PRIVATE void draft_keep_time(Draft *draft);

PRIVATE bool draft_require_init(Draft *draft, const char *feature);
PRIVATE void draft_log(Draft *draft, const char *word, const Class *lop, const char *student,
                       const char *request_id);

static inline bool draft_has_changes(const Draft *draft) {
  return draft->changed_classes || draft->changed_places || draft->log.rows;
}

/* Needs the guard. */
PRIVATE void draft_write(Draft *draft);

#endif
