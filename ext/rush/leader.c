/* A bare call's way through the rush queue: waiting, leading a round, or clearing up after one. */
#include "rush/leader.h"

#include "db/guard.h"
#include "engine/locking.h"
#include "engine/serve.h"
#include "rush/segment.h"

#ifdef HAS_RUSH_QUEUE

/* How often a waiter looks for a dead leader, an interrupt, or a class that has sold out. */
enum { TICK_MILLISECONDS = 20 };

/* A leader whose round served this many others leads more rounds, for up to this long. */
enum { CROWD = 4, TERM_MILLISECONDS = 10 };

typedef struct Rusher {
  RushState *state;
  Ledger *ledger;
  const Request *request;
  Answer *answer;
  Visit visit;
  int timeout; /* the connection's busy timeout */
  i64 deadline;
  bool looked; /* a snapshot has failed to refuse the request */
  int others;  /* requests in the round that are not our own */
  bool committing;
} Rusher;

/* Time spent in the queue counts against SQLite's wait for the write lock. */
static void wait_for_lock_until(Rusher *rusher, i64 deadline) {
  Db *db = &rusher->ledger->db;
  i64 left = larger(0, deadline - queue_milliseconds());
  db_check(db, sqlite3_busy_timeout(db->handle, (int)left));
}

static void restore_timeout(Rusher *rusher) {
  Db *db = &rusher->ledger->db;
  db_check(db, sqlite3_busy_timeout(db->handle, rusher->timeout));
}

static void run_own_request(Rusher *rusher) {
  wait_for_lock_until(rusher, rusher->deadline);
  engine_change_under_lock(rusher->ledger, rusher->request, rusher->answer);
}

/* Its callers will run their requests themselves, so none of them sees this message. */
static void spoil_round(Db *db) {
  db_fail(db, SQLITE_ERROR, "the requests cannot share a commit");
}

static bool breaks_deferred_key(Db *db) {
  int broken = 0, unused = 0;
  db_check(db, sqlite3_db_status(db->handle, SQLITE_DBSTATUS_DEFERRED_FKS, &broken, &unused, 0));
  return broken;
}

static void serve_request(Rusher *rusher, Draft *draft, int slot, const Request *request) {
  Answer answer = {0};
  draft_keep_time(draft);
  draft_flush_if_needed(draft, request);
  /* A drop could take back a seat that would never have committed. */
  if (request->drops && breaks_deferred_key(draft->db)) spoil_round(draft->db);
  engine_serve_or_fail(draft, request, &answer);
  queue_write_answer(&rusher->visit, slot, &answer, sizeof answer);
}

static void serve_round(void *argument) {
  Rusher *rusher = argument;
  Ledger *ledger = rusher->ledger;
  Visit *visit = &rusher->visit;
  Draft draft;
  Parcel parcel;
  size_t size = 0;
  draft_open(&draft, ledger, rusher->request->codes[0], rusher->request->student);
  bool profile_is_stale = rusher->state->generation != ledger->db.generation;
  for (int slot; !ledger->db.rc && (slot = queue_claim(visit, parcel.bytes, &size)) >= 0;) {
    rusher->others += slot != visit->slot;
    if (rusher->others && profile_is_stale) spoil_round(&ledger->db);
    if (parcel_unpack(&parcel, size)) {
      serve_request(rusher, &draft, slot, &parcel.request);
    } else {
      db_fail(&ledger->db, SQLITE_ERROR, "the rush queue is damaged; make the call again");
    }
  }
  draft_write(&draft);
  draft_close(&draft);
  if (!rusher->others) return;
  receipt_write(ledger, segment_id(rusher->state->segment), queue_round(visit));
  rusher->committing = !ledger->db.rc;
  if (rusher->committing) queue_begin_commit(visit);
}

static void run_round(Rusher *rusher) {
  Db *db = &rusher->ledger->db;
  rusher->others = 0;
  rusher->committing = false;
  if (guard_run(db, serve_round, rusher)) {
    queue_end_round(&rusher->visit, db->rc ? ROUND_UNSYNCED : ROUND_COMMITTED);
    db_clear_error(db);
    return;
  }
  /* An error from the commit itself does not say whether it happened; the receipt will. */
  if (!rusher->committing) queue_end_round(&rusher->visit, ROUND_FAILED);
}

/*
** In a crowd the leader keeps its own caller waiting a little and serves on, because any other
** connection would start with an empty page cache. It waits for no lock, and no error is its own.
*/
static void serve_the_crowd(Rusher *rusher) {
  Db *db = &rusher->ledger->db;
  i64 until = smaller(queue_milliseconds() + TERM_MILLISECONDS, rusher->deadline);
  wait_for_lock_until(rusher, 0);
  while (!db->rc && rusher->others >= CROWD && queue_milliseconds() < until &&
         queue_can_serve_head(&rusher->visit)) {
    run_round(rusher);
  }
  db_clear_error(db);
}

/* Each of the next three returns true if the call is over, with an answer or an error. */

/* A request that would be refused need not wait. Looking also notices an interrupt. */
static bool give_up_if_refused(Rusher *rusher) {
  Db *db = &rusher->ledger->db;
  rusher->looked = true;
  if (rusher->request->cause.request_id) db_integer(db, "SELECT 0", NULL);
  bool refused = engine_refuses_from_snapshot(rusher->ledger, rusher->request, rusher->answer);
  if ((refused || db->rc) && queue_withdraw(&rusher->visit)) return true;
  db_clear_error(db);
  return false;
}

static bool lead_round(Rusher *rusher) {
  Db *db = &rusher->ledger->db;
  Visit *visit = &rusher->visit;
  if (queue_is_alone(visit)) {
    if (!rusher->looked && give_up_if_refused(rusher)) return true;
    if (queue_withdraw(visit)) {
      run_own_request(rusher);
      return true;
    }
  }
  /* While the lock is free, deciding under it is quicker than looking first. */
  bool waits = rusher->looked;
  wait_for_lock_until(rusher, waits ? rusher->deadline : 0);
  run_round(rusher);
  if (!db->rc) {
    serve_the_crowd(rusher);
    return false;
  }
  if (!waits && (db->rc & 0xff) == SQLITE_BUSY) {
    db_clear_error(db);
    return give_up_if_refused(rusher);
  }
  bool is_ours = !rusher->others || db->rc == SQLITE_INTERRUPT;
  if (is_ours && queue_withdraw(visit)) return true;
  db_clear_error(db);
  return false;
}

static bool recover_round(Rusher *rusher) {
  Ledger *ledger = rusher->ledger;
  Visit *visit = &rusher->visit;
  if (!rusher->looked && give_up_if_refused(rusher)) return true;
  if (queue_is_claimed(visit)) {
    restore_timeout(rusher);
  } else {
    wait_for_lock_until(rusher, rusher->deadline);
  }
  RoundEnd end = receipt_resolve(ledger, segment_id(rusher->state->segment), queue_round(visit));
  if (!ledger->db.rc) {
    queue_end_round(visit, end);
    return false;
  }
  if (queue_withdraw(visit)) return true;
  /* "Busy" promises that nothing was applied, so a caller in the doubtful round must wait on. */
  if ((ledger->db.rc & 0xff) != SQLITE_BUSY) {
    db_explain(&ledger->db, ", and the call may have been applied");
    return true;
  }
  db_clear_error(&ledger->db);
  return false;
}

static bool take_turn(Rusher *rusher) {
  Visit *visit = &rusher->visit;
  i64 left = rusher->deadline - queue_milliseconds();
  Turn turn =
      queue_await(visit, left > 0 && left < TICK_MILLISECONDS ? (int)left : TICK_MILLISECONDS);
  if (turn == TURN_ANSWERED) {
    if (!queue_read_answer(visit, rusher->answer, sizeof(Answer))) {
      guard_fail_unsynced(&rusher->ledger->db);
    }
    if (!parcel_accept_answer(rusher->answer)) {
      db_fail(&rusher->ledger->db, SQLITE_ERROR,
              "the rush queue is damaged, and the call may have been applied");
    }
    return true;
  }
  if (turn == TURN_WAITED) {
    if (queue_is_claimed(visit)) return false;
    if (queue_milliseconds() < rusher->deadline) return give_up_if_refused(rusher);
    if (!queue_withdraw(visit)) return false;
    /* One try of our own gets SQLite's word for it, and passes a stopped process in the queue. */
    run_own_request(rusher);
    return true;
  }
  bool over = turn == TURN_LEAD ? lead_round(rusher) : recover_round(rusher);
  queue_step_down(visit);
  return over;
}

bool rush_queue_call(RushState *state, Ledger *ledger, const Request *request, Answer *answer,
                     bool looked) {
  Db *db = &ledger->db;
  uint64_t profile = QUEUE_ALONE;
  if (db->rc || !likeness_of(state, ledger, &profile)) return false;
  /* With no timeout the caller does not wait, or waits by a busy handler of its own. */
  int timeout = (int)db_integer(db, "PRAGMA busy_timeout", NULL);
  Rusher rusher = {state,
                   ledger,
                   request,
                   answer,
                   .timeout = timeout,
                   .deadline = queue_milliseconds() + timeout,
                   .looked = looked};
  Queue *queue = timeout > 0 ? segment_queue(&state->segment, db->handle, timeout / 16) : NULL;
  if (!queue) return false;

  char bytes[QUEUE_REQUEST_MAX];
  size_t size = parcel_pack(request, bytes);
  if (!queue_join(&rusher.visit, queue, size ? profile : QUEUE_ALONE, bytes, size)) return false;
  while (!take_turn(&rusher)) continue;
  queue_leave(&rusher.visit);
  restore_timeout(&rusher);
  state->expects_success = !db->rc && !outcome_is_refusal(answer->outcome);
  return true;
}

void rush_close(RushState *state) {
  segment_close(state->segment);
}

#else

bool rush_queue_call(RushState *state, Ledger *ledger, const Request *request, Answer *answer,
                     bool looked) {
  (void)state, (void)ledger, (void)request, (void)answer, (void)looked;
  return false;
}

void rush_close(RushState *state) {
  (void)state;
}

#endif
