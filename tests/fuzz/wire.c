/*
** The bytes that cross the rush queue. A real call is made in rush mode, and on the way its request
** is replaced by the input, or its answer is damaged by it. A caller whose request cannot be read
** runs it from its own memory.
*/
#include <string.h>

#include "fuzz/fuzz.h"
#include "rush/queue.h"

#define CALL "SELECT enroll('OPEN', 'caller')"
#define DAMAGED "enroll*the rush queue is damaged*"
#define ID_IN_USE "enroll*was already used for another call*"

static sqlite3 *handle;

/* Each is NULL once it has been used. */
static const Input *false_request, *answer_damage;

WRAPS(queue_join);
WRAPS(queue_read_answer);

bool __wrap_queue_join(Visit *visit, Queue *queue, uint64_t fingerprint, const void *request,
                       size_t size) {
  Input sent = false_request ? *false_request : (Input){request, size};
  false_request = NULL;
  return __real_queue_join(visit, queue, fingerprint, sent.bytes,
                           smaller(sent.size, QUEUE_REQUEST_MAX));
}

bool __wrap_queue_read_answer(const Visit *visit, void *answer, size_t size) {
  bool synced = __real_queue_read_answer(visit, answer, size);
  if (answer_damage) flip_bits(answer, size, *answer_damage);
  answer_damage = NULL;
  return synced;
}

/* S sits in A and holds B, and T waits for A. The transaction keeps these calls out of the queue. */
static void start_over(void) {
  must(handle,
       "BEGIN; SELECT enroll_cancel(ma) FROM lop; DELETE FROM enroll_log;"
       " DELETE FROM enroll_request; UPDATE seats SET capacity = 1;"
       " SELECT enroll('A', 'S', 'old'), enroll_hold('B', 'S', 9999), enroll_wait('A', 'T');"
       " COMMIT");
}

static void open_rushing(void) {
  char *path = scratch_path("rush.db");
  handle = open_database(path, CREATE_OR_OPEN, "");
  sqlite3_free(path);
  must(handle,
       "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA busy_timeout = 60000;"
       " SELECT enroll_init(), enroll_config('rush', 1);"
       " INSERT INTO seats(lop, capacity) VALUES ('A', 1), ('B', 1), ('C', 1), ('OPEN', 1)");
  start_over();
}

static void expect_outcome(Reply reply) {
  Reply detail = ask(handle, "SELECT json_extract(enroll_detail(), '$.outcome'),"
                             " enroll_message(json_extract(enroll_detail(), '$.outcome'), 'en')");
  expect(!detail.rc && !strncmp(detail.text, reply.text, strlen(reply.text)) &&
             strcmp(reply.text, "invalid") != 0,
         "an answer is an outcome, and has its detail");
}

void fuzz_request(Input input) {
  if (!handle) open_rushing();
  int changes = sqlite3_total_changes(handle);
  false_request = &input;
  Reply reply = ask(handle, CALL);
  expect(!false_request, "the call goes through the queue");
  if (reply.rc) {
    expect(!sqlite3_strglob(ID_IN_USE, reply.text), "a bad request is explained");
    expect(sqlite3_total_changes(handle) == changes, "a bad request writes nothing");
    return;
  }
  expect_outcome(reply);
  if (sqlite3_total_changes(handle) == changes) return;
  expect(answers(handle, "SELECT enroll_check()", "ok"), "no request unbalances the ledger");
  start_over();
}

void fuzz_answer(Input input) {
  if (!handle) open_rushing();
  answer_damage = &input;
  Reply reply = ask(handle, CALL);
  expect(!answer_damage, "the answer comes through the queue");
  if (reply.rc) {
    expect(!sqlite3_strglob(DAMAGED "may have been applied", reply.text),
           "a bad answer is explained");
  } else {
    expect_outcome(reply);
  }
  expect(answers(handle, "SELECT unenroll('OPEN', 'caller')", "dropped"), "the next call works");
}
