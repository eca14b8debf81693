/*
** The queue's protocol, on POSIX robust mutexes and semaphores.
**
** A slot goes FREE → WAITING → CLAIMED → ANSWERED → FREE; a withdrawal takes it from WAITING to
** FREE, and a failed round from CLAIMED to WAITING. Each step is one atomic write, so there is no
** instant at which a death leaves a slot half way. Semaphores only save time: every waiter also
** wakes by itself.
*/
#include "rush/queue.h"

#ifdef HAS_RUSH_QUEUE

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

enum { SLOT_FREE, SLOT_WAITING, SLOT_CLAIMED, SLOT_ANSWERED };
enum { ROUND_NONE, ROUND_RUNNING, ROUND_COMMITTING };

/* Apart from the rest of its slot, so that finding the head reads few cache lines. */
typedef struct Standby {
  atomic_uint state;
  _Atomic uint64_t ticket;
} Standby;

typedef struct Slot {
  pthread_mutex_t presence; /* held for the whole visit: whoever gets it knows the caller is gone */
  sem_t wake;
  _Atomic uint64_t profile;
  uint32_t size;
  uint32_t synced; /* goes with the answer */
  char request[QUEUE_REQUEST_MAX];
  char answer[QUEUE_ANSWER_MAX];
} Slot;

struct Queue {
  pthread_mutex_t lead;
  atomic_uint phase;
  _Atomic uint64_t round;
  _Atomic uint64_t tickets;
  atomic_uint slots_used; /* none from here on has ever been taken */
  Standby standby[QUEUE_SLOTS];
  Slot slots[QUEUE_SLOTS];
};

size_t queue_size(void) {
  return sizeof(Queue);
}

bool queue_init(Queue *queue) {
  pthread_mutexattr_t robust;
  if (pthread_mutexattr_init(&robust)) return false;
  bool ok = !pthread_mutexattr_setpshared(&robust, PTHREAD_PROCESS_SHARED) &&
            !pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST) &&
            !pthread_mutex_init(&queue->lead, &robust);
  for (Slot *slot = queue->slots; ok && slot < queue->slots + QUEUE_SLOTS; slot++) {
    ok = !pthread_mutex_init(&slot->presence, &robust) && !sem_init(&slot->wake, 1, 0);
  }
  return !pthread_mutexattr_destroy(&robust) && ok;
}

/* A dead holder needs no more than this: what the mutexes guard is sound at every instant. */
static bool try_lock(pthread_mutex_t *mutex) {
  int result = pthread_mutex_trylock(mutex);
  return result == 0 || (result == EOWNERDEAD && pthread_mutex_consistent(mutex) == 0);
}

/* These fail only on damaged memory, and then the waiters' own timers take over. */
static void unlock(pthread_mutex_t *mutex) {
  (void)pthread_mutex_unlock(mutex);
}

static void wake(Queue *queue, int slot) {
  (void)sem_post(&queue->slots[slot].wake);
}

static bool move_slot(Queue *queue, int slot, unsigned from, unsigned to) {
  return atomic_compare_exchange_strong(&queue->standby[slot].state, &from, to);
}

static int slots_used(const Queue *queue) {
  return (int)smaller(queue->slots_used, QUEUE_SLOTS);
}

/* A slot whose caller died while it was claimed stays out of use until its round has ended. */
static bool take_slot(Queue *queue, int slot) {
  if (!try_lock(&queue->slots[slot].presence)) return false;
  move_slot(queue, slot, SLOT_WAITING, SLOT_FREE);
  move_slot(queue, slot, SLOT_ANSWERED, SLOT_FREE);
  if (queue->standby[slot].state == SLOT_FREE) return true;
  unlock(&queue->slots[slot].presence);
  return false;
}

static int find_slot(Queue *queue) {
  /* Slots that look free come first, since trying a mutex takes its cache line from its holder. */
  for (int slot = 0; slot < QUEUE_SLOTS; slot++) {
    if (queue->standby[slot].state == SLOT_FREE && take_slot(queue, slot)) return slot;
  }
  for (int slot = 0; slot < QUEUE_SLOTS; slot++) {
    if (take_slot(queue, slot)) return slot;
  }
  return -1;
}

bool queue_join(Visit *visit, Queue *queue, uint64_t profile, const void *request, size_t size) {
  *visit = (Visit){queue, find_slot(queue), profile};
  if (visit->slot < 0) return false;
  unsigned used = queue->slots_used, needed = (unsigned)visit->slot + 1;
  while (used < needed && !atomic_compare_exchange_weak(&queue->slots_used, &used, needed))
    continue;

  Slot *slot = &queue->slots[visit->slot];
  while (sem_trywait(&slot->wake) == 0) continue;
  slot->profile = profile;
  slot->size = (uint32_t)size;
  memcpy(slot->request, request, size);
  queue->standby[visit->slot].ticket = ++queue->tickets;
  queue->standby[visit->slot].state = SLOT_WAITING;
  return true;
}

static int earliest_waiting(const Queue *queue) {
  int earliest = -1;
  uint64_t lowest = UINT64_MAX;
  for (int slot = 0, used = slots_used(queue); slot < used; slot++) {
    if (queue->standby[slot].state != SLOT_WAITING) continue;
    uint64_t ticket = queue->standby[slot].ticket;
    if (ticket > lowest) continue;
    lowest = ticket;
    earliest = slot;
  }
  return earliest;
}

/* The head of the queue, or -1. Requests whose callers have gone are dropped on the way. */
static int find_head(const Visit *visit) {
  Queue *queue = visit->queue;
  int head = earliest_waiting(queue);
  while (head >= 0 && head != visit->slot && take_slot(queue, head)) {
    unlock(&queue->slots[head].presence);
    head = earliest_waiting(queue);
  }
  return head;
}

bool queue_is_alone(const Visit *visit) {
  return visit->queue->slots[visit->slot].profile == QUEUE_ALONE;
}

static bool may_serve(const Visit *visit, int slot) {
  return slot == visit->slot ||
         (!queue_is_alone(visit) && visit->queue->slots[slot].profile == visit->profile);
}

bool queue_can_serve_head(const Visit *visit) {
  int head = find_head(visit);
  return head >= 0 && may_serve(visit, head);
}

static unsigned own_state(const Visit *visit) {
  return visit->queue->standby[visit->slot].state;
}

/* Anyone who could serve the head may lead, which spares waiting for the head to wake. */
static Turn try_to_lead(Visit *visit) {
  Queue *queue = visit->queue;
  if (own_state(visit) == SLOT_ANSWERED) return TURN_ANSWERED;
  if (!try_lock(&queue->lead)) return TURN_WAITED;
  if (queue->phase == ROUND_COMMITTING) return TURN_RECOVER;
  if (queue->phase != ROUND_NONE || own_state(visit) == SLOT_CLAIMED)
    queue_end_round(visit, ROUND_FAILED);
  if (own_state(visit) == SLOT_WAITING && queue_can_serve_head(visit)) return TURN_LEAD;
  queue_step_down(visit);
  return own_state(visit) == SLOT_ANSWERED ? TURN_ANSWERED : TURN_WAITED;
}

static i64 nanoseconds(clockid_t clock) {
  struct timespec now = {0};
  return clock_gettime(clock, &now) ? 0 : now.tv_sec * 1000000000LL + now.tv_nsec;
}

i64 queue_milliseconds(void) {
  return nanoseconds(CLOCK_MONOTONIC) / 1000000;
}

Turn queue_await(Visit *visit, int milliseconds) {
  Turn turn = try_to_lead(visit);
  if (turn != TURN_WAITED) return turn;
  i64 until = nanoseconds(CLOCK_REALTIME) + milliseconds * 1000000LL;
  struct timespec deadline = {(time_t)(until / 1000000000), (long)(until % 1000000000)};
  sem_t *signal = &visit->queue->slots[visit->slot].wake;
  for (bool woken = true; woken && turn == TURN_WAITED; turn = try_to_lead(visit)) {
    woken = sem_timedwait(signal, &deadline) == 0 && nanoseconds(CLOCK_REALTIME) < until;
  }
  return turn;
}

bool queue_withdraw(Visit *visit) {
  return move_slot(visit->queue, visit->slot, SLOT_WAITING, SLOT_FREE) ||
         own_state(visit) == SLOT_FREE;
}

bool queue_is_claimed(const Visit *visit) {
  unsigned state = own_state(visit);
  return state == SLOT_CLAIMED || state == SLOT_ANSWERED;
}

bool queue_read_answer(const Visit *visit, void *answer, size_t size) {
  memcpy(answer, visit->queue->slots[visit->slot].answer, size);
  return visit->queue->slots[visit->slot].synced;
}

void queue_leave(Visit *visit) {
  move_slot(visit->queue, visit->slot, SLOT_WAITING, SLOT_FREE);
  move_slot(visit->queue, visit->slot, SLOT_ANSWERED, SLOT_FREE);
  unlock(&visit->queue->slots[visit->slot].presence);
}

int queue_claim(Visit *visit, char request[QUEUE_REQUEST_MAX], size_t *size) {
  Queue *queue = visit->queue;
  if (queue->phase == ROUND_NONE) {
    queue->round++;
    queue->phase = ROUND_RUNNING;
  }
  for (int head; (head = find_head(visit)) >= 0 && may_serve(visit, head);) {
    if (!move_slot(queue, head, SLOT_WAITING, SLOT_CLAIMED)) continue;
    /* Another caller may have had the slot between the look and the claim. */
    if (!may_serve(visit, head)) {
      move_slot(queue, head, SLOT_CLAIMED, SLOT_WAITING);
      continue;
    }
    *size = (size_t)smaller(queue->slots[head].size, QUEUE_REQUEST_MAX);
    memcpy(request, queue->slots[head].request, *size);
    return head;
  }
  return -1;
}

void queue_write_answer(Visit *visit, int slot, const void *answer, size_t size) {
  memcpy(visit->queue->slots[slot].answer, answer, size);
}

void queue_begin_commit(Visit *visit) {
  visit->queue->phase = ROUND_COMMITTING;
}

i64 queue_round(const Visit *visit) {
  return (i64)(visit->queue->round & INT64_MAX);
}

void queue_end_round(Visit *visit, RoundEnd end) {
  Queue *queue = visit->queue;
  bool committed = end != ROUND_FAILED;
  for (int slot = 0, used = slots_used(queue); slot < used; slot++) {
    if (queue->standby[slot].state != SLOT_CLAIMED) continue;
    queue->slots[slot].synced = end == ROUND_COMMITTED;
    /* Alone, so that a request that spoils a round can spoil only its own next time. */
    if (!committed) queue->slots[slot].profile = QUEUE_ALONE;
    move_slot(queue, slot, SLOT_CLAIMED, committed ? SLOT_ANSWERED : SLOT_WAITING);
    if (committed && slot != visit->slot) wake(queue, slot);
  }
  queue->phase = ROUND_NONE;
}

void queue_step_down(Visit *visit) {
  Queue *queue = visit->queue;
  unlock(&queue->lead);
  /* After the unlock, so that whoever failed to get the lead is seen here. */
  int head = earliest_waiting(queue);
  if (head >= 0 && head != visit->slot) wake(queue, head);
}

#endif
