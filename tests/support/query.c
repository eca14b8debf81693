/* Running SQL and comparing what comes back. */
#include "support/query.h"

#include <stdio.h>
#include <string.h>

static int append_row(void *argument, int count, char **values, char **names) {
  (void)names;
  Reply *reply = argument;
  for (int i = 0; i < count; i++) {
    size_t used = strlen(reply->text);
    snprintf(reply->text + used, sizeof reply->text - used, "%s%s", used ? " " : "",
             values[i] ? values[i] : "NULL");
  }
  return 0;
}

Reply ask(sqlite3 *handle, const char *sql) {
  Reply reply = {0};
  if (sqlite3_exec(handle, sql, append_row, &reply, NULL) != SQLITE_OK) {
    reply.rc = sqlite3_extended_errcode(handle);
    snprintf(reply.text, sizeof reply.text, "%s", sqlite3_errmsg(handle));
  }
  return reply;
}

void must(sqlite3 *handle, const char *sql) {
  Reply reply = ask(handle, sql);
  if (reply.rc) bail_out("%.200s: %s", sql, reply.text);
}

void must_close(sqlite3 *handle) {
  if (sqlite3_close(handle) != SQLITE_OK) bail_out("cannot close: %s", sqlite3_errmsg(handle));
}

bool fails(sqlite3 *handle, const char *sql, int primary_code, const char *expected) {
  Reply reply = ask(handle, sql);
  if ((reply.rc & 0xff) == primary_code && sqlite3_strglob(expected, reply.text) == 0) return true;
  printf("# %.200s\n#   expected %s %s\n#   got %s %s\n", sql, result_code_name(primary_code),
         expected, result_code_name(reply.rc), reply.text);
  return false;
}

bool answers(sqlite3 *handle, const char *sql, const char *expected) {
  return fails(handle, sql, SQLITE_OK, expected);
}

bool is_sound(sqlite3 *handle) {
  return answers(handle, "SELECT enroll_check(); PRAGMA integrity_check", "ok ok");
}

int draw_below(uint64_t *state, int bound) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (int)((*state >> 33) % (uint64_t)bound);
}
