/*
** The queue alone, for ThreadSanitizer. Each connection attaches the segment at an address of its
** own, which hides their sharing from the sanitizer; these threads use one, and no other lock.
*/
#include <pthread.h>
#include <stdlib.h>

#include "rush/queue.h"
#include "support/support.h"

enum { CALLERS = 8, CALLS = 3000, SPOIL_EVERY = 7, QUIT_EVERY = 5, FINGERPRINTS = 3 };

typedef struct Call {
  uint64_t fingerprint;
  int applied;    /* written by whoever leads */
  bool withdrawn; /* written by its caller */
} Call;

static Queue *queue;
static Call calls[CALLERS][CALLS];
static int rounds, shared_rounds, spoiled_rounds; /* guarded by the lead alone */

static Call *serve_next(Visit *visit) {
  char request[QUEUE_REQUEST_MAX];
  size_t size = 0;
  void *address = NULL;
  int slot = queue_claim(visit, request, &size);
  if (slot < 0) return NULL;
  if (size != sizeof address) bail_out("queue: a request changed its size");
  memcpy(&address, request, size);
  Call *call = address;
  if (slot != visit->slot &&
      (call->fingerprint != visit->fingerprint || call->fingerprint == QUEUE_ALONE))
    bail_out("queue: a request was served by a caller of another fingerprint");
  queue_write_answer(visit, slot, &address, sizeof address);
  return call;
}

static void lead_round(Visit *visit) {
  Call *served[CALLERS];
  int count = 0;
  if (!queue_begin_round(visit)) bail_out("queue: two rounds overlap");
  for (Call *call; (call = serve_next(visit));) {
    if (count == CALLERS) bail_out("queue: a request was claimed twice");
    served[count++] = call;
  }
  bool commits = ++rounds % SPOIL_EVERY != 0;
  for (int i = 0; commits && i < count; i++) served[i]->applied++;
  shared_rounds += count > 1;
  spoiled_rounds += !commits;
  queue_end_round(visit, commits ? ROUND_COMMITTED : ROUND_FAILED);
  queue_step_down(visit);
}

static void make_call(Call *call, bool quits) {
  Visit visit = {0};
  void *request = call, *answer = NULL;
  if (!queue_join(&visit, queue, call->fingerprint, &request, sizeof request))
    bail_out("queue: no free slot");
  sched_yield();
  call->withdrawn = quits && queue_withdraw(&visit);
  for (Turn turn; !call->withdrawn && (turn = queue_await(&visit, 20)) != TURN_ANSWERED;) {
    /* It saw a round that has ended since. */
    if (turn == TURN_RECOVER && queue_round_is_open(&visit))
      bail_out("queue: a round is in doubt, although nobody died");
    if (turn == TURN_RECOVER) queue_step_down(&visit);
    if (turn == TURN_LEAD) lead_round(&visit);
  }
  if (!call->withdrawn) {
    queue_read_answer(&visit, &answer, sizeof answer);
    if (answer != request || call->applied != 1) bail_out("queue: an answer is wrong or early");
  }
  queue_leave(&visit);
}

static void *make_calls(void *argument) {
  Call *own = argument;
  for (int i = 0; i < CALLS; i++) {
    own[i].fingerprint = i % 4 ? 1 : i % FINGERPRINTS;
    make_call(&own[i], i % QUIT_EVERY == 0);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[CALLERS];
  queue = allocated(calloc(1, queue_size()));
  if (!queue_init(queue)) bail_out("queue: cannot set up");
  for (int i = 0; i < CALLERS; i++) {
    if (pthread_create(&threads[i], NULL, make_calls, calls[i])) bail_out("cannot start a thread");
  }
  for (int i = 0; i < CALLERS; i++) {
    if (pthread_join(threads[i], NULL)) bail_out("cannot join a thread");
  }
  int wrong = 0, withdrawn = 0;
  for (int i = 0; i < CALLERS * CALLS; i++) {
    const Call *call = &calls[i / CALLS][i % CALLS];
    wrong += call->applied != !call->withdrawn;
    withdrawn += call->withdrawn;
  }
  tap_report(!wrong && withdrawn && shared_rounds && spoiled_rounds,
             "queue: %d calls are applied once or withdrawn (%d), in %d rounds (%d shared)",
             CALLERS * CALLS, withdrawn, rounds, shared_rounds);
  free(queue);
  return tap_status();
}
