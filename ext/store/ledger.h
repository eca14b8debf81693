/* Everything that can be done to seats. Each function leaves its error in ledger->db. */
#ifndef ENROLL_LEDGER_H
#define ENROLL_LEDGER_H

#include "rules/rules.h"

enum { LEDGER_FORMAT = 1, LIST_MAX = 1000 };

/* What a connection keeps between calls for rush mode. */
typedef struct Rushing {
  bool on;              /* the setting, when last seen */
  bool expects_success; /* the last queued call succeeded */
  bool known;           /* the next two are of schema generation `generation` */
  unsigned generation;
  bool eligible;    /* this connection may join the queue */
  uint64_t profile; /* equal between connections that may serve each other; 0 for none */

  struct Segment *segment;
} Rushing;

typedef struct Ledger {
  Db db;
  Catalog catalog;
  bool clock_fixed;
  i64 clock;
  int open_drafts; /* above 1 only when a user's trigger reads through the extension */
  Rushing rushing;
} Ledger;

typedef enum Verb {
  VERB_ENROLL,
  VERB_UNENROLL,
  VERB_SWAP,
  VERB_ALL,
  VERB_CHANGE,
  VERB_HOLD,
  VERB_WAIT,
  VERB_COUNT
} Verb;

/* This student, drop these, add those. */
typedef struct Request {
  Verb verb;
  const char *student;
  const char *const *codes; /* the drops, then the adds; at least one */
  int drops, adds;
  i64 seconds;    /* of a hold */
  const char *id; /* the request id, or NULL */
} Request;

/* It holds no pointers, so that it can cross to another process. Unused fields are 0 or empty. */
typedef struct Answer {
  Outcome outcome;
  int replayed;
  i64 position;
  i64 ticket; /* when the position has yet to be counted */
  i64 expires_at;
  char lop[ID_SIZE];
  char with[ID_SIZE];
} Answer;

/* ledger.c */

PRIVATE void ledger_free(Ledger *ledger);
PRIVATE i64 ledger_now(Ledger *ledger);
PRIVATE void ledger_require_format(Db *db, i64 format);

/* change.c */

PRIVATE void ledger_change(Ledger *ledger, const Request *request, Answer *answer);

/* The answer it would get now. False if making the call would write something. */
PRIVATE bool ledger_preview(Ledger *ledger, const Request *request, Answer *answer);
PRIVATE bool ledger_refuses_from_snapshot(Ledger *ledger, const Request *request, Answer *answer);
PRIVATE void ledger_change_under_lock(Ledger *ledger, const Request *request, Answer *answer);
PRIVATE bool ledger_has_waiters(Ledger *ledger);
PRIVATE i64 ledger_count_position(Ledger *ledger, const Answer *answer);

/* rushed.c */

/*
** Puts a bare call through the rush queue. False if it must take the plain path. `looked` says that
** a snapshot has just failed to refuse it.
*/
PRIVATE bool ledger_change_in_rush(Ledger *ledger, const Request *request, Answer *answer,
                                   bool looked);
PRIVATE void ledger_leave_rush(Ledger *ledger);

/* capacity.c */

typedef enum IfExists { IF_EXISTS_FAIL, IF_EXISTS_SKIP, IF_EXISTS_RESIZE } IfExists;

PRIVATE void ledger_add_class(Ledger *ledger, const char *code, i64 capacity, IfExists if_exists);
PRIVATE void ledger_resize_class(Ledger *ledger, const char *code, i64 capacity);
PRIVATE void ledger_remove_class(Ledger *ledger, const char *code);
PRIVATE i64 ledger_cancel_class(Ledger *ledger, const char *code);

/* upkeep.c */

PRIVATE i64 ledger_sweep(Ledger *ledger);
PRIVATE i64 ledger_repair(Ledger *ledger);

/* init.c */

PRIVATE void ledger_init(Ledger *ledger);

/* config.c: sets the key if value is not NULL. Returns its value, which the caller frees. */

PRIVATE sqlite3_value *ledger_config(Ledger *ledger, const char *key, sqlite3_value *value);

/* check.c: the caller frees the text. */

PRIVATE char *ledger_check(Ledger *ledger);

#endif
