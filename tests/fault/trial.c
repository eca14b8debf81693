/* Breaks one scenario at one point after another, and judges what each fault leaves behind. */
#include "fault/trial.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* For the hash alone, without the macros that send calls through the extension's table. */
#define SQLITE_CORE
#include "db/hash.h"

static bool is_random(const char *column) {
  return !strcmp(column, "stamp") || !strcmp(column, "bookmark") || !strcmp(column, "reserve_use");
}

static uint64_t digest_table(sqlite3 *handle, const char *sql, uint64_t hash) {
  sqlite3_stmt *row = NULL;
  int rc = sqlite3_prepare_v2(handle, sql, -1, &row, NULL);
  while (sqlite3_step(row) == SQLITE_ROW) {
    for (int i = 0; i < sqlite3_column_count(row); i++) {
      const unsigned char *text = sqlite3_column_text(row, i);
      int size = !text || is_random(sqlite3_column_name(row, i)) ? 0 : sqlite3_column_bytes(row, i);
      hash = hash_number(hash_bytes(hash, text, (size_t)size), text != NULL);
    }
  }
  if (sqlite3_finalize(row) || rc) bail_out("%s: %s", sql, sqlite3_errmsg(handle));
  return hash;
}

/* Of the names in the schema, and of every row but the caller's own. */
static uint64_t digest(sqlite3 *handle) {
  static const char sql[] = "SELECT printf('SELECT * FROM \"%w\"', name), type = 'table'"
                            " FROM sqlite_master WHERE name <> 'earlier_work'";
  uint64_t hash = HASH_START;
  sqlite3_stmt *object = NULL;
  int rc = sqlite3_prepare_v2(handle, sql, -1, &object, NULL);
  while (sqlite3_step(object) == SQLITE_ROW) {
    const char *query = (const char *)sqlite3_column_text(object, 0);
    hash = hash_bytes(hash, query, strlen(query));
    if (sqlite3_column_int(object, 1)) hash = digest_table(handle, query, hash);
  }
  if (sqlite3_finalize(object) || rc) bail_out("%s: %s", sql, sqlite3_errmsg(handle));
  return hash;
}

static void connect(Trial *trial) {
  image_write(trial->path, trial->image);
  trial->memory_at_open = sqlite3_memory_used();
  trial->handle = open_database(trial->path, SQLITE_OPEN_READWRITE, trial->library);
  must(trial->handle, "PRAGMA busy_timeout = 5000; PRAGMA synchronous = EXTRA");
  /* A tiny cache makes SQLite read and write in the middle of a call, not only at its ends. */
  if (trial->fault.kind >= IO_ERROR) must(trial->handle, "PRAGMA cache_size = 4");
  if (trial->scenario->prelude) must(trial->handle, trial->scenario->prelude);
}

static const char *disconnect(Trial *trial) {
  bool intact = answers(trial->handle, "PRAGMA integrity_check", "ok");
  must_close(trial->handle);
  trial->handle = NULL;
  if (!intact) return "the file is damaged";
  bool leaked = sqlite3_memory_used() != trial->memory_at_open || disk_open_files() > 0;
  return leaked ? "something leaked" : NULL;
}

void trial_begin(Trial *trial) {
  const Scenario *scenario = trial->scenario;
  image_write(trial->path, (Image){0});
  sqlite3 *handle = open_database(trial->path, CREATE_OR_OPEN, trial->library);
  must(handle, "PRAGMA page_size = 512; CREATE TABLE earlier_work(n)");
  if (trial->mode->wal) must(handle, "PRAGMA journal_mode = WAL");
  char *dump = scenario->fixture == format_1_dump ? read_text_file(format_1_dump) : NULL;
  must(handle, dump ? dump : scenario->fixture);
  sqlite3_free(dump);
  if (trial->mode->rush) must(handle, "SELECT enroll_config('rush', 1)");
  must_close(handle);
  trial->image = image_read(trial->path);

  connect(trial);
  trial->before = digest(trial->handle);
  trial->expected = ask(trial->handle, scenario->sql);
  trial->after = digest(trial->handle);
  if (trial->expected.rc || sqlite3_strglob(scenario->answer, trial->expected.text) != 0 ||
      scenario->writes != (trial->before != trial->after) || disconnect(trial)) {
    bail_out("%s misbehaves with no fault: %s", scenario->sql, trial->expected.text);
  }
}

void trial_end(Trial *trial) {
  free(trial->image.bytes);
}

/* Shows that the connection works, and leaves it warm. */
static bool rehearse(const Trial *trial) {
  if (trial->mode->rush) must(trial->handle, replayed_call);
  must(trial->handle, "BEGIN IMMEDIATE");
  Reply reply = ask(trial->handle, trial->scenario->sql);
  bool works = !reply.rc && !strcmp(reply.text, trial->expected.text) &&
               digest(trial->handle) == trial->after;
  must(trial->handle, "ROLLBACK");
  return works;
}

/* Commits, as a caller who ignores the error would. */
static const char *end_transaction(const Trial *trial, bool *undone) {
  sqlite3 *handle = trial->handle;
  bool open = !sqlite3_get_autocommit(handle);
  *undone = trial->mode->in_transaction && !open;
  if (!trial->mode->in_transaction) {
    return open || sqlite3_txn_state(handle, NULL) ? "a transaction was left open" : NULL;
  }
  if (*undone && !trial->reply.rc) return "the transaction ended without an error";
  if (open && !answers(handle, "DELETE FROM earlier_work; SELECT changes(); COMMIT", "1")) {
    return "the caller's earlier work was lost";
  }
  return NULL;
}

static const char *judge(const Trial *trial, uint64_t state, bool undone) {
  const Reply *reply = &trial->reply;
  if (state != trial->before && (state != trial->after || undone)) return "the change is torn";
  if (!reply->rc) {
    bool true_answer = state == trial->after && !strcmp(reply->text, trial->expected.text);
    return true_answer ? NULL : "the answer is false";
  }
  return fault_explains(trial->fault.kind, reply->rc) ? NULL : "the error has the wrong code";
}

static const char *run_once(Trial *trial, int *points) {
  if (!trial->handle) {
    connect(trial);
    if (!trial->cold && !rehearse(trial)) return "the rehearsal went wrong";
  }
  sqlite3 *handle = trial->handle;
  if (trial->mode->in_transaction) must(handle, "BEGIN; INSERT INTO earlier_work VALUES (1)");
  inject_arm(handle, trial->fault);
  trial->reply = ask(handle, trial->scenario->sql);
  *points = inject_disarm();
  trial->runs += *points >= trial->fault.at;
  trial->errors += trial->reply.rc != SQLITE_OK;

  bool undone = false;
  const char *broken = end_transaction(trial, &undone);
  if (broken) return broken;
  uint64_t state = digest(handle);
  if ((broken = judge(trial, state, undone))) return broken;
  if (state == trial->before && !rehearse(trial)) return "the connection no longer works";
  return trial->cold || state != trial->before ? disconnect(trial) : NULL;
}

const char *trial_sweep(Trial *trial, Reach reach) {
  int points = 0;
  trial->fault.at = INT_MAX;
  const char *broken = run_once(trial, &points);
  trial->points += points;
  int stride = points <= reach.whole ? 1 : 1 + (points - 1) / reach.spread;
  for (int at = 1 + draw_below(&trial->seed, stride); !broken && at <= points; at += stride) {
    int reached = 0;
    trial->fault.at = at;
    broken = run_once(trial, &reached);
  }
  const char *at_close = trial->handle ? disconnect(trial) : NULL;
  return broken ? broken : at_close;
}
