/* Stores and finds the answers that request ids replay. */
#include "store/answers.h"

/* A numeric lop.ma takes 008 and 8 for one class. */
static void append_code(Draft *draft, sqlite3_str *call, const char *code) {
  Db *db = draft->db;
  static const char sql[] = "SELECT CAST(?1 AS NUMERIC) WHERE CAST(?1 AS NUMERIC) = ?1";
  bool numeric = id_column_is_numeric(&draft->schema->class_id);
  sqlite3_stmt *row = numeric ? db_query(db, sql, PARAMS(as_text(code))) : NULL;
  sqlite3_str_appendf(call, "%Q", row ? db_text(db, row, 0) : code);
  db_done(db, row);
}

char *answers_describe_call(Draft *draft, const Request *request) {
  Db *db = draft->db;
  static const char *const names[VERB_COUNT] = {
      [VERB_ENROLL] = "enroll",          [VERB_UNENROLL] = "unenroll",
      [VERB_SWAP] = "enroll_swap",       [VERB_ALL] = "enroll_all",
      [VERB_CHANGE] = "enroll_change",   [VERB_HOLD] = "enroll_hold",
      [VERB_WAIT] = "enroll_wait",       [VERB_OVERRIDE] = "enroll_override",
      [VERB_COURSES] = "enroll_courses",
  };
  sqlite3_str *call = sqlite3_str_new(db->handle);
  sqlite3_str_appendall(call, names[request->verb]);
  for (int i = 0; i < request->drops + request->adds; i++) {
    sqlite3_str_appendall(call, i < request->drops ? " -" : " +");
    append_code(draft, call, request->codes[i]);
  }
  if (request->verb == VERB_HOLD) sqlite3_str_appendf(call, " %lld", request->seconds);
  if (request->ranks) sqlite3_str_appendf(call, " %s %Q", request->ranks, request->term);
  for (int word = 0; request->waived && word < OUTCOME_COUNT; word++) {
    if (request->waived & RULE(word)) sqlite3_str_appendf(call, " %s", outcome_word((Outcome)word));
  }
  return db_finish_string(db, call);
}

static void read_answer(Db *db, sqlite3_stmt *row, Answer *answer) {
  answer->outcome = outcome_of_word(db_text(db, row, 1));
  answer->replayed = true;
  answer->limited = false;
  id_copy(answer->lop, db_text(db, row, 2));
  id_copy(answer->with, db_text(db, row, 3));
  answer->position = sqlite3_column_int64(row, 4);
  answer->ticket = sqlite3_column_int64(row, 5);
  answer->expires_at = sqlite3_column_int64(row, 6);
  if (!answer->outcome) {
    db_fail(db, SQLITE_MISMATCH,
            "the outcome stored for this request id in enroll_request is damaged");
  }
}

void answers_remember(Draft *draft, const Request *request, const char *call,
                      const Answer *answer) {
  static const char sql[] =
      "INSERT INTO main.enroll_request(request_id, at, call, sinh_vien, outcome, lop, other,"
      " position, ticket, expires_at, plan)"
      " VALUES(?1, ?2, ?3, ?4, ?5, ?6, nullif(?7, ''), ?8, ?9, ?10, ?11)";
  db_write_exactly(draft->db, 1, "enroll_request", sql,
                   PARAMS(as_text(request->cause.request_id), as_integer(draft->now), as_text(call),
                          as_text(request->student), as_text(outcome_word(answer->outcome)),
                          as_text(answer->lop), as_text(answer->with), as_nonzero(answer->position),
                          as_nonzero(answer->ticket), as_nonzero(answer->expires_at),
                          as_text(answer->plan)));
}

Recall answers_recall(Draft *draft, const Request *request, const char *call, Answer *answer) {
  static const char sql[] =
      "SELECT call = ?2 AND sinh_vien = ?3, outcome, lop, other, position,"
      /* A class that is removed and added again gives out the same tickets to others. */
      "  (SELECT ticket FROM main.enroll_claim c WHERE r.ticket IS NOT NULL"
      "   AND c.sinh_vien = r.sinh_vien AND c.lop = r.lop AND c.ticket = r.ticket), expires_at, plan"
      " FROM main.enroll_request r WHERE request_id = ?1";
  Db *db = draft->db;
  sqlite3_stmt *row = db_query(
      db, sql,
      PARAMS(as_text(request->cause.request_id), as_text(call), as_text(request->student)));
  if (!row) return RECALL_NEW_ID;
  Recall recall = sqlite3_column_int(row, 0) ? RECALL_SAME_CALL : RECALL_OTHER_CALL;
  read_answer(db, row, answer);
  answer->plan = arena_copy(draft_answers(draft, request), db_text(db, row, 7));
  db_done(db, row);
  return recall;
}
