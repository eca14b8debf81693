/* The functions that explain an answer. */
#include "api/functions.h"

#include "enroll.h"
#include "store/claims.h"

void sql_enroll_detail(Call *call) {
  /* Patching an empty object leaves out the NULLs. */
  static const char sql[] =
      "SELECT json_patch(json_patch('{}', json_object('outcome', ?1, 'lop', ?2, 'with', nullif(?3, ''),"
      " 'position', ?4, 'expires_at', ?5, 'replayed', json(CASE WHEN ?6 THEN 'true' END))),"
      " coalesce(?7, '{}'))";
  const Answer *answer = &call->connection->last_answer;
  if (!answer->outcome) return;
  i64 position = ledger_count_position(call->ledger, answer);
  sqlite3_stmt *row =
      db_query(call->db, sql,
               PARAMS(as_text(outcome_word(answer->outcome)), as_text(answer->lop),
                      as_text(answer->with), as_nonzero(position), as_nonzero(answer->expires_at),
                      as_integer(answer->replayed), as_text(answer->plan)));
  if (row) sqlite3_result_text(call->context, db_text(call->db, row, 0), -1, SQLITE_TRANSIENT);
  db_done(call->db, row);
}

void sql_enroll_message(Call *call) {
  char word[ID_SIZE], language[ID_SIZE], mood[ID_SIZE] = "";
  if (!call_read_id(call, 0, "outcome", word) || !call_read_id(call, 1, "lang", language)) return;
  bool preview = call->argc == 3 && sqlite3_value_type(call->argv[2]) != SQLITE_NULL;
  if (preview &&
      (value_read_id(call->db, call->argv[2], mood) || sqlite3_stricmp(mood, "preview") != 0)) {
    call_accept(call, 2, "wording", "is unknown; use 'preview', or leave it out");
  }
  bool vietnamese = sqlite3_stricmp(language, "vi") == 0;
  bool known = vietnamese || sqlite3_stricmp(language, "en") == 0;
  const char *sentence = sentence_of_word(word, vietnamese, preview);
  if (call_accept(call, 0, "outcome",
                  sentence
                      ? NULL
                      : "is unknown; pass a word that a call answered, or an event of the log") &&
      call_accept(call, 1, "lang", known ? NULL : "is unknown; use 'vi' or 'en'")) {
    sqlite3_result_text(call->context, sentence, -1, SQLITE_STATIC);
  }
}

void sql_enroll_version(Call *call) {
  sqlite3_result_text(call->context, ENROLL_VERSION, -1, SQLITE_STATIC);
}
