/*
** The queue's protocol.
**
** A slot goes FREE → WAITING → CLAIMED → ANSWERED → FREE. Each step is one compare-and-swap of a
** word that also holds the request's ticket or round. So a death never leaves a slot half way, and
** a process that was stopped cannot, on waking, move a slot that has since moved on.
**
** SQLite's write lock is what keeps rounds apart. The lead only saves everyone from polling for
** that lock, so it can be taken from a leader who merely seems to have stopped. Bells only save
** time too: every waiter also wakes by itself.
*/
#include "rush/queue.h"

#ifdef HAS_RUSH_QUEUE

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

/* A leader or head that has done nothing for this long is passed. */
enum { STALL_MILLISECONDS = 100 };

typedef enum SlotPhase {
  SLOT_FREE = 0, /* so that zeroed memory is an empty queue */
  SLOT_WAITING,
  SLOT_WAITING_ALONE, /* only its own caller may run it */
  SLOT_PASSED,        /* out of the queue until its caller wakes */
  SLOT_CLAIMED,
  SLOT_ANSWERED,
  SLOT_ANSWERED_UNSYNCED,
  SLOT_PHASES
} SlotPhase;

/* A phase, under a number: the round if it is SLOT_CLAIMED, and otherwise the ticket. */
typedef uint64_t SlotState;
enum { PHASE_BITS = 3 };
_Static_assert(SLOT_PHASES <= 1 << PHASE_BITS, "a phase fits its bits");

/* The lead is the leader's slot plus one, or 0, under the time at which it was last written. */
enum { LEADER_BITS = 16 };

typedef struct Slot {
  pthread_mutex_t presence; /* held for the whole visit: whoever gets it knows the caller is gone */
  Bell bell;
  uint32_t request_size;
  _Atomic uint64_t fingerprint, ticket;
  _Atomic i64 waiting_since;
} Slot;

typedef struct Message {
  char request[QUEUE_REQUEST_MAX];
  char answer[QUEUE_ANSWER_MAX];
} Message;

/*
** Three arrays, so that a pass over the states reads few cache lines, and an unused message no
** page.
*/
struct Queue {
  _Atomic uint64_t lead;
  _Atomic i64 rounds_begun, rounds_ended;
  _Atomic uint64_t last_ticket;
  _Atomic uint64_t front_ticket;   /* roughly the earliest that has no answer yet */
  _Atomic uint64_t awaited_ticket; /* whoever draws it wakes the leader */
  atomic_bool has_sleepers;        /* some who have been answered have not been woken */
  atomic_uint slots_used;          /* none from here on has ever been taken */
  _Atomic SlotState states[QUEUE_SLOTS];
  Slot slots[QUEUE_SLOTS];
  Message messages[QUEUE_SLOTS];
};

size_t queue_size(void) {
  return sizeof(Queue);
}

bool queue_init(Queue *queue) {
  pthread_mutexattr_t robust;
  if (pthread_mutexattr_init(&robust)) return false;
  bool ok = !pthread_mutexattr_setpshared(&robust, PTHREAD_PROCESS_SHARED) &&
            !pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
  for (Slot *slot = queue->slots; ok && slot < queue->slots + QUEUE_SLOTS; slot++) {
    ok = !pthread_mutex_init(&slot->presence, &robust);
  }
  return !pthread_mutexattr_destroy(&robust) && ok;
}

/* Slots. */

static SlotState slot_state(SlotPhase phase, uint64_t number) {
  return number << PHASE_BITS | phase;
}

static SlotPhase phase_of(SlotState state) {
  return (SlotPhase)(state & ((1U << PHASE_BITS) - 1));
}

static uint64_t number_of(SlotState state) {
  return state >> PHASE_BITS;
}

static bool is_waiting(SlotState state) {
  return phase_of(state) == SLOT_WAITING || phase_of(state) == SLOT_WAITING_ALONE;
}

static bool is_answered(SlotState state) {
  return phase_of(state) == SLOT_ANSWERED || phase_of(state) == SLOT_ANSWERED_UNSYNCED;
}

static SlotState own_state(const Visit *visit) {
  return visit->queue->states[visit->slot];
}

static bool move_slot(Queue *queue, int slot, SlotState from, SlotState to) {
  return atomic_compare_exchange_strong(&queue->states[slot], &from, to);
}

static bool change_phase(Queue *queue, int slot, SlotState from, SlotPhase to) {
  return move_slot(queue, slot, from, slot_state(to, number_of(from)));
}

static int slots_used(const Queue *queue) {
  return (int)smaller(queue->slots_used, QUEUE_SLOTS);
}

/* A claimed slot cannot be freed until its round has ended. */
static bool free_slot(Queue *queue, int slot) {
  for (SlotState state; phase_of(state = queue->states[slot]) != SLOT_CLAIMED;) {
    if (move_slot(queue, slot, state, SLOT_FREE)) return true;
  }
  return false;
}

/* It fails only on damaged memory, and the slot then stays out of use. */
static void release_slot(Queue *queue, int slot) {
  (void)pthread_mutex_unlock(&queue->slots[slot].presence);
}

/* The lead. */

static int leader_of(uint64_t lead) {
  return (int)smaller((i64)(lead & ((1U << LEADER_BITS) - 1)), QUEUE_SLOTS) - 1;
}

/* Gives the lead to a slot, or with -1 to nobody, if it still has the value *lead. */
static bool move_lead(Queue *queue, uint64_t *lead, int slot) {
  uint64_t from = *lead, to = (uint64_t)monotonic_milliseconds() << LEADER_BITS | (slot + 1U);
  if (!atomic_compare_exchange_strong(&queue->lead, &from, to)) return false;
  *lead = to;
  return true;
}

/* Takes a slot that has no living caller, and clears away what a dead one left. */
static bool take_slot(Queue *queue, int slot) {
  pthread_mutex_t *presence = &queue->slots[slot].presence;
  int result = pthread_mutex_trylock(presence);
  if (result != 0 && (result != EOWNERDEAD || pthread_mutex_consistent(presence) != 0))
    return false;
  uint64_t lead = queue->lead;
  if (leader_of(lead) == slot) move_lead(queue, &lead, -1);
  if (free_slot(queue, slot)) return true;
  release_slot(queue, slot);
  return false;
}

static bool clear_if_dead(const Visit *visit, int slot) {
  if (slot == visit->slot || !take_slot(visit->queue, slot)) return false;
  release_slot(visit->queue, slot);
  return true;
}

/* Joining. */

static int find_slot(Queue *queue, int preferred) {
  if (preferred < slots_used(queue) && queue->states[preferred] == SLOT_FREE &&
      take_slot(queue, preferred)) {
    return preferred;
  }
  /* Slots that look free come first, since trying a mutex takes its cache line from its holder. */
  for (int slot = 0; slot < QUEUE_SLOTS; slot++) {
    if (queue->states[slot] == SLOT_FREE && take_slot(queue, slot)) return slot;
  }
  for (int slot = 0; slot < QUEUE_SLOTS; slot++) {
    if (take_slot(queue, slot)) return slot;
  }
  return -1;
}

bool queue_join(Visit *visit, Queue *queue, uint64_t fingerprint, const void *request,
                size_t size) {
  int found = find_slot(queue, visit->slot);
  if (found < 0) return false;
  visit->queue = queue;
  visit->slot = found;
  visit->fingerprint = fingerprint;
  unsigned used = queue->slots_used, needed = (unsigned)found + 1;
  while (used < needed && !atomic_compare_exchange_weak(&queue->slots_used, &used, needed))
    continue;

  Slot *slot = &queue->slots[found];
  slot->fingerprint = fingerprint;
  slot->request_size = (uint32_t)size;
  memcpy(queue->messages[found].request, request, size);
  slot->waiting_since = monotonic_milliseconds();
  slot->ticket = ++queue->last_ticket;
  queue->states[found] =
      slot_state(fingerprint == QUEUE_ALONE ? SLOT_WAITING_ALONE : SLOT_WAITING, slot->ticket);
  if (slot->ticket == queue->awaited_ticket) {
    int leader = leader_of(queue->lead);
    if (leader >= 0) bell_ring(&queue->slots[leader].bell);
  }
  return true;
}

/* Finding the head. */

/* Lists up to `most` of the earliest requests, in order, and returns how many. */
static int list_earliest(const Queue *queue, Candidate *list, int most) {
  /* A later request could be seen while an earlier one, in a slot already passed, is missed. */
  uint64_t latest = queue->last_ticket;
  int count = 0;
  for (int slot = 0, used = slots_used(queue); slot < used; slot++) {
    SlotState state = queue->states[slot];
    if (!is_waiting(state) || number_of(state) > latest) continue;
    int at = count < most ? count++ : most - 1;
    for (; at > 0 && number_of(list[at - 1].state) > number_of(state); at--)
      list[at] = list[at - 1];
    list[at] = (Candidate){state, slot};
    if (count == most) latest = number_of(list[most - 1].state);
  }
  return count;
}

/* The head of the queue, or NULL. Requests whose callers have gone are dropped on the way. */
static const Candidate *find_head(Visit *visit) {
  for (;; visit->next_candidate++) {
    if (visit->next_candidate == visit->candidate_count) {
      visit->next_candidate = 0;
      visit->candidate_count = list_earliest(visit->queue, visit->candidates, QUEUE_LOOKAHEAD);
      if (!visit->candidate_count) return NULL;
    }
    const Candidate *head = &visit->candidates[visit->next_candidate];
    if (visit->queue->states[head->slot] == head->state && !clear_if_dead(visit, head->slot)) {
      return head;
    }
  }
}

bool queue_is_alone(const Visit *visit) {
  SlotPhase phase = phase_of(own_state(visit));
  return phase == SLOT_WAITING_ALONE || phase == SLOT_PASSED;
}

static bool may_serve(const Visit *visit, const Candidate *request) {
  return request->slot == visit->slot ||
         (visit->fingerprint != QUEUE_ALONE && phase_of(request->state) == SLOT_WAITING &&
          visit->queue->slots[request->slot].fingerprint == visit->fingerprint);
}

static void start_looking(Visit *visit) {
  if (queue_is_alone(visit)) visit->fingerprint = QUEUE_ALONE;
  visit->next_candidate = visit->candidate_count = 0;
}

static bool can_serve_head(Visit *visit) {
  start_looking(visit);
  const Candidate *head = find_head(visit);
  if (head) visit->queue->front_ticket = number_of(head->state);
  return head && may_serve(visit, head);
}

static void wake_head(Visit *visit) {
  Candidate head;
  if (!list_earliest(visit->queue, &head, 1) || head.slot == visit->slot) return;
  bell_ring(&visit->queue->slots[head.slot].bell);
}

static void wake_the_answered(Queue *queue) {
  int leader = leader_of(queue->lead);
  for (int slot = 0, used = slots_used(queue); slot < used; slot++) {
    if (is_answered(queue->states[slot]) && slot != leader) bell_ring(&queue->slots[slot].bell);
  }
}

/* Waiting. */

/* Anyone who could serve the head may lead, which spares waiting for the head to wake. */
static Turn try_to_lead(Visit *visit) {
  Queue *queue = visit->queue;
  SlotState state = own_state(visit);
  if (is_answered(state)) return TURN_ANSWERED;
  if (phase_of(state) == SLOT_PASSED) {
    queue->slots[visit->slot].waiting_since = monotonic_milliseconds();
    change_phase(queue, visit->slot, state, SLOT_WAITING_ALONE);
  }
  visit->lead = queue->lead;
  if (leader_of(visit->lead) >= 0) return TURN_WAITED;
  visit->round = queue->rounds_begun;
  Turn turn = queue_round_is_open(visit) ? TURN_RECOVER : TURN_LEAD;
  if (turn == TURN_LEAD && !can_serve_head(visit)) return TURN_WAITED;
  /* The lead may have been taken and given up meanwhile, with nobody left to wake us. */
  while (!move_lead(queue, &visit->lead, visit->slot)) {
    if (leader_of(visit->lead = queue->lead) >= 0) return TURN_WAITED;
  }
  return turn;
}

Turn queue_await(Visit *visit, i64 milliseconds) {
  Bell *bell = &visit->queue->slots[visit->slot].bell;
  i64 until = monotonic_milliseconds() + milliseconds;
  for (i64 left = milliseconds; left > 0; left = until - monotonic_milliseconds()) {
    uint32_t rings = bell->rings;
    Turn turn = try_to_lead(visit);
    if (turn != TURN_WAITED) return turn;
    bell_await(bell, rings, left);
  }
  int leader = leader_of(visit->queue->lead);
  if (leader >= 0) clear_if_dead(visit, leader);
  return try_to_lead(visit);
}

i64 queue_count_ahead(const Visit *visit) {
  const Queue *queue = visit->queue;
  i64 ahead = (i64)(queue->slots[visit->slot].ticket - queue->front_ticket);
  return larger(0, smaller(ahead, slots_used(queue)));
}

/* Either way the lead's time is renewed, which gives the next head its own time to wake. */
void queue_pass_stalled(Visit *visit) {
  Queue *queue = visit->queue;
  uint64_t lead = queue->lead;
  i64 long_ago = monotonic_milliseconds() - STALL_MILLISECONDS;
  if ((i64)(lead >> LEADER_BITS) > long_ago) return;
  Candidate head;
  bool head_is_stalled = list_earliest(queue, &head, 1) && !may_serve(visit, &head) &&
                         (leader_of(lead) < 0 || leader_of(lead) == head.slot) &&
                         queue->slots[head.slot].waiting_since <= long_ago;
  if ((leader_of(lead) < 0 && !head_is_stalled) || !move_lead(queue, &lead, -1)) return;
  if (head_is_stalled && change_phase(queue, head.slot, head.state, SLOT_PASSED)) {
    bell_ring(&queue->slots[head.slot].bell);
  }
  wake_head(visit);
}

bool queue_withdraw(Visit *visit) {
  for (SlotState state; state = own_state(visit), phase_of(state) != SLOT_CLAIMED;) {
    if (is_answered(state)) return false;
    if (!move_slot(visit->queue, visit->slot, state, SLOT_FREE)) continue;
    /* The others may have been waiting for this request to lead. */
    if (leader_of(visit->queue->lead) < 0) wake_head(visit);
    return true;
  }
  return false;
}

bool queue_is_claimed(const Visit *visit) {
  SlotState state = own_state(visit);
  return phase_of(state) == SLOT_CLAIMED || is_answered(state);
}

bool queue_read_answer(const Visit *visit, void *answer, size_t size) {
  memcpy(answer, visit->queue->messages[visit->slot].answer, size);
  return phase_of(own_state(visit)) != SLOT_ANSWERED_UNSYNCED;
}

void queue_leave(Visit *visit) {
  free_slot(visit->queue, visit->slot);
  release_slot(visit->queue, visit->slot);
  if (visit->queue->has_sleepers && atomic_exchange(&visit->queue->has_sleepers, false)) {
    wake_the_answered(visit->queue);
  }
}

/* Leading. */

bool queue_keep_lead(Visit *visit) {
  return move_lead(visit->queue, &visit->lead, visit->slot);
}

bool queue_await_arrivals(Visit *visit, int arrivals, i64 milliseconds) {
  Queue *queue = visit->queue;
  Bell *bell = &queue->slots[visit->slot].bell;
  uint32_t rings = bell->rings;
  uint64_t last = queue->last_ticket, awaited = visit->ticket_at_round_end + (uint64_t)arrivals;
  if (awaited <= last) {
    if (list_earliest(queue, &(Candidate){0}, 1)) return can_serve_head(visit);
    awaited = last + 1;
  }
  queue->awaited_ticket = awaited;
  if (queue->last_ticket < awaited) bell_await(bell, rings, milliseconds);
  queue->awaited_ticket = 0;
  return can_serve_head(visit);
}

void queue_step_down(Visit *visit) {
  move_lead(visit->queue, &visit->lead, -1);
  /* Afterwards, so that whoever failed to get the lead is seen. */
  wake_head(visit);
}

bool queue_begin_round(Visit *visit) {
  Queue *queue = visit->queue;
  if (queue->rounds_ended != queue->rounds_begun) return false;
  visit->round = ++queue->rounds_begun;
  start_looking(visit);
  return true;
}

bool queue_round_is_open(const Visit *visit) {
  return visit->queue->rounds_ended < visit->round;
}

int queue_claim(Visit *visit, char request[QUEUE_REQUEST_MAX], size_t *size) {
  Queue *queue = visit->queue;
  SlotState claimed = slot_state(SLOT_CLAIMED, (uint64_t)visit->round);
  queue_keep_lead(visit);
  for (const Candidate *head; (head = find_head(visit)) && may_serve(visit, head);) {
    if (!move_slot(queue, head->slot, head->state, claimed)) continue;
    *size = (size_t)smaller(queue->slots[head->slot].request_size, QUEUE_REQUEST_MAX);
    memcpy(request, queue->messages[head->slot].request, *size);
    return head->slot;
  }
  return -1;
}

void queue_write_answer(Visit *visit, int slot, const void *answer, size_t size) {
  memcpy(visit->queue->messages[slot].answer, answer, size);
}

void queue_end_round(Visit *visit, RoundEnd end) {
  /*
  ** Alone after a failure, so that a request that spoils a round can spoil only its own next time.
  */
  static const SlotPhase phases[] = {[ROUND_FAILED] = SLOT_WAITING_ALONE,
                                     [ROUND_COMMITTED] = SLOT_ANSWERED,
                                     [ROUND_UNSYNCED] = SLOT_ANSWERED_UNSYNCED};
  Queue *queue = visit->queue;
  SlotState claimed = slot_state(SLOT_CLAIMED, (uint64_t)visit->round);
  int messenger = -1;
  visit->ticket_at_round_end = queue->last_ticket;
  for (int slot = 0, used = slots_used(queue); slot < used; slot++) {
    if (queue->states[slot] != claimed) continue;
    move_slot(queue, slot, claimed, slot_state(phases[end], queue->slots[slot].ticket));
    if (slot != visit->slot) messenger = slot;
  }
  i64 previous = visit->round - 1;
  atomic_compare_exchange_strong(&queue->rounds_ended, &previous, visit->round);
  /* Waking takes a third as long as a round, so the leader wakes one caller to wake the rest. */
  if (messenger < 0 || end == ROUND_FAILED) return;
  queue->has_sleepers = true;
  bell_ring(&queue->slots[messenger].bell);
}

#endif
