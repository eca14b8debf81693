/*
** A queued call sleeps until it is answered or it can take the lead. With the lead it serves a
** round, or finds out how an abandoned round ended. It gives up if it is interrupted, if its busy
** timeout runs out, or if a read shows that it would be refused anyway.
*/
#include "rush/waiter.h"

#include "db/guard.h"
#include "db/host.h"
#include "engine/locking.h"
#include "rush/leader.h"
#include "rush/preview.h"
#include "rush/receipt.h"
#include "rush/segment.h"
#include "rush/wire.h"

#ifdef HAS_RUSH_QUEUE

/*
** How long a call sleeps, in the queue or for SQLite's lock, before it looks around. Those further
** back sleep longer, or a long queue would take the processor from its own leader.
*/
enum { TICK_MILLISECONDS = 20, TICK_MILLISECONDS_PER_PLACE = 5, LONGEST_TICK_MILLISECONDS = 1000 };

typedef struct RushCall {
  RushState *state;
  Ledger *ledger;
  const Request *request;
  Answer *answer;
  Visit visit;
  Leader leader;
  i64 started, deadline;
  i64 next_preview;
  bool previewed;
} RushCall;

static void set_lock_timeout(RushCall *call, i64 milliseconds) {
  Db *db = &call->ledger->db;
  db_check(db, sqlite3_busy_timeout(db->handle, (int)larger(0, milliseconds)));
}

static i64 time_left(const RushCall *call) {
  return call->deadline - monotonic_milliseconds();
}

static bool failed_as_busy(const Db *db) {
  return (db->rc & 0xff) == SQLITE_BUSY;
}

/* Each function from here that returns a bool says whether the call is over. */

static bool take_answer(RushCall *call) {
  Db *db = &call->ledger->db;
  WireAnswer wire;
  bool synced = queue_read_answer(&call->visit, &wire, wire_answer_size(call->request));
  if (!synced || call->leader.own_unsynced) guard_fail_unsynced(db);
  if (!wire_unpack_answer(&wire, call->request, call->answer)) {
    db_fail(db, SQLITE_ERROR, "the rush queue is damaged, and the call may have been applied");
  }
  return true;
}

/* Ends the call with the connection's error or the answer it has, unless it has been claimed. */
static bool try_to_withdraw(RushCall *call) {
  if (queue_withdraw(&call->visit)) return true;
  db_clear_error(&call->ledger->db);
  return false;
}

/* Reads the database each time the wait has doubled. Any statement notices an interrupt. */
static bool withdraw_if_refused(RushCall *call) {
  Db *db = &call->ledger->db;
  i64 now = monotonic_milliseconds();
  bool refused = false;
  db_notice_interrupt(db);
  if (now >= call->next_preview) {
    call->previewed = true;
    call->next_preview = now + (now - call->started);
    refused = preview_refuses(&call->state->isolation, call->ledger, call->request, call->answer);
  }
  return (refused || db->rc) && try_to_withdraw(call);
}

/*
** The lock is awaited a tick at a time, so that the others can see that the leader is not stalled.
*/
static bool lead_round(RushCall *call) {
  Db *db = &call->ledger->db;
  /* While the lock is free, deciding under it is quicker than a preview. */
  set_lock_timeout(call, call->previewed ? smaller(time_left(call), TICK_MILLISECONDS) : 0);
  bool alone = queue_is_alone(&call->visit);
  if (alone) {
    engine_change_under_lock(call->ledger, call->request, call->answer);
  } else {
    leader_serve_round(&call->leader);
  }
  if (!db->rc && !alone) {
    leader_serve_crowd(&call->leader, call->deadline);
    /* A round of ours alone has no receipt, so if we were passed, it has been taken for failed. */
    return call->leader.own_committed && take_answer(call);
  }
  if (failed_as_busy(db) && (time_left(call) > 0 || !call->previewed)) {
    db_clear_error(db);
    return withdraw_if_refused(call);
  }
  /*
  ** The error may be another caller's, a waiter's who can be skipped, or an answer's that is too
  ** large for its slot. Running alone will tell.
  */
  bool may_be_anothers =
      call->leader.others ||
      ((is_rejection(db->rc) || db->rc == SQLITE_TOOBIG) && queue_is_alone(&call->visit));
  if (alone || !may_be_anothers || db->rc == SQLITE_INTERRUPT) return try_to_withdraw(call);
  db_clear_error(db);
  return false;
}

static bool recover_round(RushCall *call) {
  Db *db = &call->ledger->db;
  Visit *visit = &call->visit;
  bool claimed = queue_is_claimed(visit);
  if (!claimed && withdraw_if_refused(call)) return true;
  set_lock_timeout(call, claimed ? TICK_MILLISECONDS : smaller(time_left(call), TICK_MILLISECONDS));
  RoundEnd end = receipt_resolve(call->ledger, segment_id(call->state->segment), visit);
  if (!db->rc) {
    queue_end_round(visit, end);
    return false;
  }
  /* "Busy" promises that nothing was applied, so a caller in the doubtful round must wait on. */
  if (failed_as_busy(db)) {
    if (time_left(call) <= 0) return try_to_withdraw(call);
    db_clear_error(db);
    return false;
  }
  if (!queue_withdraw(visit)) db_explain(db, ", and the call may have been applied");
  return true;
}

static bool look_around(RushCall *call) {
  queue_pass_stalled(&call->visit);
  if (queue_is_claimed(&call->visit)) return false;
  if (time_left(call) > 0) return withdraw_if_refused(call);
  if (!queue_withdraw(&call->visit)) return false;
  /* The lock may be free after all. If not, SQLite supplies the busy error. */
  set_lock_timeout(call, 0);
  engine_change_under_lock(call->ledger, call->request, call->answer);
  return true;
}

static bool take_turn(RushCall *call) {
  Visit *visit = &call->visit;
  i64 tick = smaller(TICK_MILLISECONDS + TICK_MILLISECONDS_PER_PLACE * queue_count_ahead(visit),
                     LONGEST_TICK_MILLISECONDS);
  i64 left = time_left(call);
  Turn turn = queue_await(visit, left > 0 ? smaller(left, tick) : tick);
  if (turn == TURN_ANSWERED) return take_answer(call);
  if (turn == TURN_WAITED) return look_around(call);
  bool over = turn == TURN_LEAD ? lead_round(call) : recover_round(call);
  queue_step_down(visit);
  return over;
}

bool waiter_run(RushState *state, Ledger *ledger, const Request *request, Answer *answer,
                bool previewed) {
  Db *db = &ledger->db;
  uint64_t fingerprint = QUEUE_ALONE;
  if (db->rc || !fingerprint_connection(&state->survey, ledger, &fingerprint)) return false;
  /* With no timeout the caller does not wait, or waits by a busy handler of its own. */
  i64 timeout = host_read_pragma(db, "PRAGMA busy_timeout", 0);
  i64 now = monotonic_milliseconds();
  Queue *queue = timeout > 0 ? segment_queue(&state->segment, db->handle, (int)timeout / 16) : NULL;
  if (!queue) return false;

  RushCall call = {.state = state,
                   .ledger = ledger,
                   .request = request,
                   .answer = answer,
                   .visit.slot = state->last_slot,
                   .leader = {.state = state, .ledger = ledger, .visit = &call.visit},
                   .started = now,
                   .deadline = now + timeout,
                   .previewed = previewed};
  char bytes[QUEUE_REQUEST_MAX];
  size_t size = wire_pack_request(request, bytes);
  if (!queue_join(&call.visit, queue, size ? fingerprint : QUEUE_ALONE, bytes, size)) return false;
  while (!take_turn(&call)) continue;
  queue_leave(&call.visit);
  set_lock_timeout(&call, timeout);
  state->last_slot = call.visit.slot;
  state->expects_success = !db->rc && !outcome_is_refusal(answer->outcome);
  return true;
}

#endif
