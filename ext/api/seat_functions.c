/* The functions that change seats: each turns its arguments into one Request. */
#include "api/api.h"

#include "engine/locking.h"

static void return_outcome(Call *call) {
  if (call->db->rc) return;
  sqlite3_result_text(call->context, outcome_word(call->connection->last_answer.outcome), -1,
                      SQLITE_STATIC);
}

/* The student is argument number student_at, and the request id, if any, is the last allowed. */
static void submit(Call *call, Request request, int student_at) {
  char student[ID_SIZE], id[ID_SIZE];
  request.student = student;
  call_read_id(call, student_at, "sv", student);
  int id_at = call->function->most - 1;
  if (call->argc > id_at && sqlite3_value_type(call->argv[id_at]) != SQLITE_NULL) {
    call_read_id(call, id_at, "request_id", id);
    request.cause.request_id = id;
  }
  if (call->db->rc) return;
  /* Not straight into last_answer, which a user's trigger could overwrite through enroll_can(). */
  Answer answer;
  rush_route(&call->connection->rush, call->ledger, &request, &answer, true);
  if (!call->db->rc) call->connection->last_answer = answer;
  return_outcome(call);
}

static void submit_one_class(Call *call, Request request) {
  char code[ID_SIZE];
  request.codes = (const char *const[]){code};
  if (call_read_id(call, 0, "lop", code)) submit(call, request, 1);
}

void sql_enroll(Call *call) {
  submit_one_class(call, (Request){.verb = VERB_ENROLL, .adds = 1});
}

void sql_unenroll(Call *call) {
  submit_one_class(call, (Request){.verb = VERB_UNENROLL, .drops = 1});
}

void sql_enroll_wait(Call *call) {
  submit_one_class(call, (Request){.verb = VERB_WAIT, .adds = 1});
}

void sql_enroll_hold(Call *call) {
  i64 seconds = 0;
  bool sound = !value_read_count(call->db, call->argv[2], &seconds) && seconds > 0;
  call_accept(call, 2, "seconds", sound ? NULL : "is not a whole number from 1 to 1000000000");
  submit_one_class(call, (Request){.verb = VERB_HOLD, .adds = 1, .seconds = seconds});
}

void sql_enroll_swap(Call *call) {
  char from[ID_SIZE], to[ID_SIZE];
  const char *const codes[] = {from, to};
  if (call_read_id(call, 0, "old", from) && call_read_id(call, 1, "new", to)) {
    submit(call, (Request){.verb = VERB_SWAP, .codes = codes, .drops = 1, .adds = 1}, 2);
  }
}

void sql_enroll_can(Call *call) {
  char code[ID_SIZE], student[ID_SIZE];
  if (!call_read_id(call, 0, "lop", code) || !call_read_id(call, 1, "sv", student)) return;
  Request request = {VERB_ENROLL, student, (const char *const[]){code}, .adds = 1};
  engine_preview(call->ledger, &request, &call->connection->last_answer);
  return_outcome(call);
}

/* `lists` JSON lists come first, the last of them the adds, and then the student. */
static void submit_lists(Call *call, Verb verb, const char *const *names, int lists) {
  CodeList list;
  list_init(&list, call->db);
  Request request = {.verb = verb};
  if (lists == 2) request.drops = list_read(&list, call->argv[0], names[0]);
  request.adds = list_read(&list, call->argv[lists - 1], names[lists - 1]);
  request.codes = list.codes;
  if (list.count == 0) db_fail(call->db, SQLITE_ERROR, "the list of classes is empty");
  submit(call, request, lists);
  arena_free(&list.arena);
}

void sql_enroll_all(Call *call) {
  submit_lists(call, VERB_ALL, (const char *const[]){"the list"}, 1);
}

void sql_enroll_change(Call *call) {
  submit_lists(call, VERB_CHANGE, (const char *const[]){"drop_json", "add_json"}, 2);
}
