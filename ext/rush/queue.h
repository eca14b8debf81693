/*
** A first-come, first-served queue of opaque requests, in memory shared between processes.
**
** Whoever takes the lead serves the waiting requests in one round, and commits once. Any process
** may die at any instant. docs/rush.md has the protocol and the argument that each request is then
** applied at most once, and answered truly.
*/
#ifndef ENROLL_QUEUE_H
#define ENROLL_QUEUE_H

#include "db/db.h"

/* Elsewhere there are no robust mutexes, or no way to tie a segment's life to its users. */
#if defined(__linux__) && !defined(__ANDROID__)
#define HAS_RUSH_QUEUE 1
#endif

enum { QUEUE_SLOTS = 512, QUEUE_REQUEST_MAX = 1024, QUEUE_ANSWER_MAX = 576 };

/* The profile of a request that only its own caller may run. */
enum { QUEUE_ALONE = 0 };

typedef struct Queue Queue;

/* One caller's stay in the queue. All of it must happen on one thread. */
typedef struct Visit {
  Queue *queue;
  int slot;
  uint64_t profile;
} Visit;

typedef enum RoundEnd { ROUND_FAILED, ROUND_COMMITTED, ROUND_UNSYNCED } RoundEnd;

typedef enum Turn {
  TURN_WAITED,   /* nothing happened in that time */
  TURN_ANSWERED, /* committed: see queue_read_answer() */
  TURN_LEAD,     /* you have the lead: serve a round, then step down */
  TURN_RECOVER   /* you have the lead, and the last round may or may not have committed */
} Turn;

PRIVATE size_t queue_size(void);

/* Sets up zeroed memory of queue_size() bytes. */
PRIVATE bool queue_init(Queue *queue);

/* Callers of equal profile may serve each other's requests. False if no slot is free. */
PRIVATE bool queue_join(Visit *visit, Queue *queue, uint64_t profile, const void *request,
                        size_t size);
PRIVATE Turn queue_await(Visit *visit, int milliseconds);

/* True if the request will never be served. False once it is claimed. */
PRIVATE bool queue_withdraw(Visit *visit);
PRIVATE bool queue_is_claimed(const Visit *visit);
PRIVATE bool queue_is_alone(const Visit *visit);
PRIVATE bool queue_can_serve_head(const Visit *visit);

/* False if its round committed but could not be synced. */
PRIVATE bool queue_read_answer(const Visit *visit, void *answer, size_t size);
PRIVATE void queue_leave(Visit *visit);

/* For the leader, under the write lock: takes the next request and returns its slot, or -1. */
PRIVATE int queue_claim(Visit *visit, char request[QUEUE_REQUEST_MAX], size_t *size);

/* Leaves the answer, which its caller sees only once the round is known to have committed. */
PRIVATE void queue_write_answer(Visit *visit, int slot, const void *answer, size_t size);

/* From here the round may commit. Its transaction must record queue_round(). */
PRIVATE void queue_begin_commit(Visit *visit);
PRIVATE i64 queue_round(const Visit *visit);

/* Hands out the answers, or puts the claimed requests back for their own callers to run. */
PRIVATE void queue_end_round(Visit *visit, RoundEnd end);
PRIVATE void queue_step_down(Visit *visit);

/* A clock for deadlines. */
PRIVATE i64 queue_milliseconds(void);

#endif
