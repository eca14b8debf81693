/*
** A foreign key, a CHECK or a trigger of the user's may reject a waiter's seat, and only writing the
** seat can tell. That is rare, so a call first promotes without asking. If its writes are then
** rejected, it is run again, and this time each promotion is tried out under a guard of its own and
** undone. A waiter who fails the trial keeps their place, and is marked so that later calls try them
** out from the start.
**
** RAISE(ROLLBACK) would end the whole transaction in a trial too. Such a waiter is remembered by name
** for the next attempt: ours if the transaction was ours, or else the caller's.
*/
#include "engine/trial.h"

#include "db/guard.h"
#include "engine/promotion.h"
#include "store/foreign_keys.h"

typedef struct Attempt {
  Ledger *ledger;
  void (*work)(void *argument);
  void *argument;
} Attempt;

/* A deferred key would otherwise fail the caller's COMMIT, long after the waiter could be named. */
static void fail_if_key_broke(Db *db, bool was_broken) {
  if (!was_broken && !db->rc && db_breaks_deferred_key(db)) {
    db_fail(db, SQLITE_CONSTRAINT_FOREIGNKEY, "FOREIGN KEY constraint failed");
  }
}

static void run_attempt(void *argument) {
  const Attempt *attempt = argument;
  Db *db = &attempt->ledger->db;
  const Rejections *rejections = &attempt->ledger->rejections;
  bool was_broken = db_breaks_deferred_key(db);
  attempt->work(attempt->argument);
  if (rejections->promoted && !rejections->tries_each) fail_if_key_broke(db, was_broken);
}

bool engine_guard(Ledger *ledger, void (*work)(void *argument), void *argument) {
  Db *db = &ledger->db;
  Rejections *rejections = &ledger->rejections;
  bool autocommit = sqlite3_get_autocommit(db->handle);
  for (;;) {
    int named = rejections->count;
    rejections->promoted = false;
    bool stands = guard_run(db, run_attempt, &(Attempt){ledger, work, argument});
    bool waiter_may_be_cause = !stands && is_rejection(db->rc) && rejections->promoted &&
                               (!rejections->tries_each || rejections->count > named);
    if (!waiter_may_be_cause) {
      if (rejections->tries_each || rejections->count) rejections_forget(rejections);
      return stands;
    }
    rejections->tries_each = true;
    if (autocommit != sqlite3_get_autocommit(db->handle)) return false;
    db_clear_error(db);
    promoted_settle(&ledger->promoted, false);
  }
}

typedef struct Trial {
  const Draft *outer;
  const Place *place;
  bool passed;
} Trial;

static void try_promotion(void *argument) {
  Trial *trial = argument;
  Db *db = trial->outer->db;
  const char *code = class_code(trial->place->lop), *student = trial->place->spelling;
  bool was_broken = db_breaks_deferred_key(db);
  Draft draft;
  draft_open_inner(&draft, trial->outer, code, student);
  Place *place = place_find(&draft, class_find(&draft, code, NULL), student_find(&draft, student));
  if (place) {
    promotion_stage(&draft, place);
    promotion_grant(&draft, place);
  }
  draft_write(&draft);
  draft_close(&draft);
  fail_if_key_broke(db, was_broken);
  trial->passed = !db->rc;
  db_fail(db, SQLITE_ABORT, "only a trial");
}

/* Why the promotion cannot be written, or NULL. */
static const char *run_trial(Draft *draft, const Place *place) {
  Db *db = draft->db;
  Trial trial = {draft, place, false};
  draft_write(draft);
  if (db->rc) return NULL;
  guard_run(db, try_promotion, &trial);
  if (sqlite3_txn_state(db->handle, "main") != SQLITE_TXN_WRITE) return NULL;
  if (trial.passed && db->rc == SQLITE_ABORT) db_clear_error(db);
  return is_rejection(db->rc) ? arena_take(&draft->arena, db_take_error(db)) : NULL;
}

static bool reject(Draft *draft, Place *place, Rejected rejected, const char *cause) {
  if (place->rejected == rejected) return true;
  place_set_rejected(draft, place, rejected);
  place_log(draft, place, EVENT_SKIPPED, cause);
  return true;
}

bool trial_rejects(Draft *draft, Place *place) {
  const Rejections *rejections = &draft->ledger->rejections;
  const Schema *schema = draft->schema;
  const char *table =
      foreign_keys_are_enforced(schema) ? foreign_keys_find_lack(schema, place->spelling) : NULL;
  if (table) {
    return reject(draft, place, REJECTED_BY_KEY,
                  arena_printf(&draft->arena, "FOREIGN KEY constraint failed: not in %s", table));
  }
  bool failed_before = place->rejected == REJECTED_BY_WRITE;
  if (!draft->guarded) {
    draft->needs_guard |= failed_before;
    return failed_before;
  }
  const char *cause = arena_copy(
      &draft->arena, rejections_find(rejections, class_code(place->lop), place->spelling));
  if (!cause && (failed_before || rejections->tries_each)) cause = run_trial(draft, place);
  return cause && reject(draft, place, REJECTED_BY_WRITE, cause);
}
