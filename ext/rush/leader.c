/* A round: claim each waiting request, decide it, then write and commit them all at once. */
#include "rush/leader.h"

#include "db/guard.h"
#include "db/host.h"
#include "engine/serve.h"
#include "rush/receipt.h"
#include "rush/segment.h"
#include "rush/wire.h"

#ifdef HAS_RUSH_QUEUE

/* A leader whose rounds serve this many others leads more rounds, for up to this long. */
enum { CROWD = 4, TERM_MILLISECONDS = 100 };

/* The callers just answered are likely to be back within this time, so a leader waits for them. */
enum { LINGER_MILLISECONDS = 1 };

/* Rounds that take this long for each request, about twice the work in one, are mostly sync. */
enum { SYNC_BOUND_MICROSECONDS = 50 };

/* SQLite's default, and what a leader of others uses in its place. */
enum { USUAL_CHECKPOINT_PAGES = 1000, RUSH_CHECKPOINT_PAGES = 4000 };

typedef struct Round {
  Leader *leader;
  bool begun, serves_own;
  bool has_receipt; /* it may commit, and others are in it */
  bool delays_checkpoint;
} Round;

/* Its callers will run their requests themselves, so none of them sees this message. */
static void spoil_round(Db *db) {
  db_fail(db, SQLITE_ERROR, "the requests cannot share a commit");
}

static void serve_request(Visit *visit, Draft *draft, int slot, const Request *request) {
  Answer answer = {0};
  draft_keep_time(draft);
  draft_flush_if_needed(draft, request);
  /* A drop could take back a seat that would never have committed. */
  if (request->drops && db_breaks_deferred_key(draft->db)) spoil_round(draft->db);
  engine_serve_or_fail(draft, request, &answer);
  WireAnswer wire;
  size_t size = draft->db->rc ? 0 : wire_pack_answer(&answer, &wire);
  if (!size) db_fail(draft->db, SQLITE_TOOBIG, "the answer does not fit the rush queue");
  /* An error may have cost us the write lock, and with it the right to the slot. */
  if (!draft->db->rc) queue_write_answer(visit, slot, &wire, size);
}

static void serve_waiting_requests(Round *round, Draft *draft) {
  Leader *leader = round->leader;
  Visit *visit = leader->visit;
  Db *db = draft->db;
  WireRequest wire;
  size_t size = 0;
  bool fingerprint_is_stale = leader->state->survey.generation != db->generation;
  for (int slot; !db->rc && (slot = queue_claim(visit, wire.bytes, &size)) >= 0;) {
    bool is_own = slot == visit->slot;
    round->serves_own |= is_own;
    leader->others += !is_own;
    if (!is_own && fingerprint_is_stale) spoil_round(db);
    if (wire_unpack_request(&wire, size)) {
      serve_request(visit, draft, slot, &wire.request);
    } else {
      spoil_round(db);
    }
  }
}

/*
** A checkpoint copies each page once however often it was written, so in a rush fewer checkpoints
** are less work. The pragma shows 0 if the host has a WAL hook, which setting it would replace.
*/
static bool delay_checkpoint(Db *db) {
  return host_read_pragma(db, "PRAGMA wal_autocheckpoint", 0) == USUAL_CHECKPOINT_PAGES &&
         sqlite3_wal_autocheckpoint(db->handle, RUSH_CHECKPOINT_PAGES) == SQLITE_OK;
}

static void serve_under_lock(void *argument) {
  Round *round = argument;
  Leader *leader = round->leader;
  Ledger *ledger = leader->ledger;
  round->begun = queue_begin_round(leader->visit);
  if (!round->begun) return;
  Draft draft;
  draft_open_guarded(&draft, ledger, NULL, NULL);
  serve_waiting_requests(round, &draft);
  draft_write(&draft);
  draft_close(&draft);
  if (!leader->others) return;
  /* A longer WAL has first to be grown, which a few callers would not repay. */
  bool in_crowd = leader->total_others + leader->others >= CROWD;
  round->delays_checkpoint = in_crowd && delay_checkpoint(&ledger->db);
  receipt_write(ledger, segment_id(leader->state->segment), leader->visit->round);
  round->has_receipt = !ledger->db.rc;
}

void leader_serve_round(Leader *leader) {
  Db *db = &leader->ledger->db;
  Round round = {.leader = leader};
  leader->others = 0;
  i64 started = monotonic_microseconds();
  bool committed = guard_run(db, serve_under_lock, &round);
  leader->total_microseconds += monotonic_microseconds() - started;
  leader->total_others += leader->others;
  if (round.delays_checkpoint) {
    db_check(db, sqlite3_wal_autocheckpoint(db->handle, USUAL_CHECKPOINT_PAGES));
  }
  if (committed) {
    leader->own_committed |= round.serves_own;
    leader->own_unsynced |= round.serves_own && db->rc;
    if (round.begun) queue_end_round(leader->visit, db->rc ? ROUND_UNSYNCED : ROUND_COMMITTED);
    db_clear_error(db);
  } else if (round.begun && !round.has_receipt) {
    /* An error from the commit itself does not say whether it happened; the receipt will. */
    queue_end_round(leader->visit, ROUND_FAILED);
  }
}

/*
** Starting at once splits a crowd in two: one half is served while the other takes its answers and
** calls again. That is fastest, unless a round's time goes mostly to its sync, as with few callers
** or a slow disk. Then it is better to wait for the whole crowd and sync half as often.
*/
static int callers_worth_awaiting(const Leader *leader) {
  bool is_sync_bound = leader->total_microseconds > leader->total_others * SYNC_BOUND_MICROSECONDS;
  return is_sync_bound ? leader->others : 0;
}

void leader_serve_crowd(Leader *leader, i64 deadline) {
  Db *db = &leader->ledger->db;
  i64 until = smaller(monotonic_milliseconds() + TERM_MILLISECONDS, deadline);
  db_check(db, sqlite3_busy_timeout(db->handle, 0));
  /* A running average, since a large round is often followed by a small one. */
  for (int crowd = leader->others; crowd >= CROWD; crowd = (crowd + leader->others) / 2) {
    if (db->rc || monotonic_milliseconds() >= until || !queue_keep_lead(leader->visit) ||
        !queue_await_arrivals(leader->visit, callers_worth_awaiting(leader), LINGER_MILLISECONDS)) {
      break;
    }
    leader_serve_round(leader);
  }
  db_clear_error(db);
}

#endif
