/*
** A first-come, first-served queue of opaque requests, in memory shared between processes.
**
** Whoever takes the lead serves the waiting requests in one round, and commits once. Any process
** may die or be stopped at any instant. docs/rush.md has the protocol and the argument that each
** request is then applied at most once, and answered truly.
*/
#ifndef ENROLL_QUEUE_H
#define ENROLL_QUEUE_H

#include "rush/platform.h"

enum { QUEUE_SLOTS = 4096, QUEUE_REQUEST_MAX = 2048, QUEUE_ANSWER_MAX = 3072 };

/* The fingerprint of a request that only its own caller may run. */
enum { QUEUE_ALONE = 0 };

/* A leader finds this many of the earliest requests with one pass over the slots. */
enum { QUEUE_LOOKAHEAD = 64 };

typedef struct Queue Queue;

/* A request that was seen waiting. */
typedef struct Candidate {
  uint64_t state; /* its slot's SlotState at the time */
  int slot;
} Candidate;

/* One caller's stay in the queue. All of it must happen on one thread. */
typedef struct Visit {
  Queue *queue;
  int slot;
  uint64_t fingerprint;
  uint64_t lead; /* what this caller last wrote to the queue's lead */
  i64 round;     /* the round that it is leading or recovering */
  uint64_t ticket_at_round_end;
  Candidate candidates[QUEUE_LOOKAHEAD];
  int candidate_count, next_candidate;
} Visit;

typedef enum Turn {
  TURN_WAITED,   /* nothing happened in that time */
  TURN_ANSWERED, /* see queue_read_answer() */
  TURN_LEAD,     /* you have the lead: serve a round, then step down */
  TURN_RECOVER   /* you have the lead, and visit->round may or may not have committed */
} Turn;

typedef enum RoundEnd {
  ROUND_FAILED,
  ROUND_COMMITTED,
  ROUND_UNSYNCED /* committed, but the sync after the commit failed */
} RoundEnd;

PRIVATE size_t queue_size(void);

/* Sets up zeroed memory of queue_size() bytes. */
PRIVATE bool queue_init(Queue *queue);

/* For every caller. */

/*
** Callers of equal fingerprint may serve each other's requests. The search for a slot starts at
** visit->slot. False if none is free.
*/
PRIVATE bool queue_join(Visit *visit, Queue *queue, uint64_t fingerprint, const void *request,
                        size_t size);
PRIVATE Turn queue_await(Visit *visit, i64 milliseconds);

/* Roughly how many unanswered requests are ahead, whether claimed or not. */
PRIVATE i64 queue_count_ahead(const Visit *visit);

/*
** If the leader or the head of the queue has long done nothing, lets the others go on without it.
*/
PRIVATE void queue_pass_stalled(Visit *visit);

/* True if the request will never be served. False once it is claimed. */
PRIVATE bool queue_withdraw(Visit *visit);
PRIVATE bool queue_is_claimed(const Visit *visit);

/* Whether nobody but its own caller will ever run the request. */
PRIVATE bool queue_is_alone(const Visit *visit);

/* False if the answer's round ended as ROUND_UNSYNCED. */
PRIVATE bool queue_read_answer(const Visit *visit, void *answer, size_t size);
PRIVATE void queue_leave(Visit *visit);

/* For the leader. */

/* Shows that the leader is not stalled. False if it has already lost the lead. */
PRIVATE bool queue_keep_lead(Visit *visit);

/*
** Waits, for no longer than it is given, until the queue is not empty and this many have joined
** since the leader's last round ended. Returns whether the leader may serve the head.
*/
PRIVATE bool queue_await_arrivals(Visit *visit, int arrivals, i64 milliseconds);
PRIVATE void queue_step_down(Visit *visit);

/* For the leader, while it holds SQLite's write lock. */

/* Sets visit->round. False if the last round has not ended. */
PRIVATE bool queue_begin_round(Visit *visit);
PRIVATE bool queue_round_is_open(const Visit *visit);

/* Takes the next request and returns its slot, or -1. */
PRIVATE int queue_claim(Visit *visit, char request[QUEUE_REQUEST_MAX], size_t *size);

/* Leaves the answer, which its caller sees only once the round is known to have committed. */
PRIVATE void queue_write_answer(Visit *visit, int slot, const void *answer, size_t size);

/*
** For anyone who knows how visit->round ended. Hands out the answers, or puts the claimed requests
** back for their own callers to run. Does nothing if another has already done so.
*/
PRIVATE void queue_end_round(Visit *visit, RoundEnd end);

#endif
