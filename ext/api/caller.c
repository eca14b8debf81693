/*
** Where a write may come from.
**
** Not from under another write statement: that statement has read rows and will write them back, so
** UPDATE lop SET note = enroll(ma, 'x') would lose the decrement and corrupt an index on con_lai.
**
** Not from the file's own schema. SQLITE_DIRECTONLY stops views and triggers, but not a CHECK or a
** generated column parsed before the extension was loaded. So the caller's text must name the
** function.
*/
#include "api/api.h"

#include "db/sql_text.h"
#include "engine/locking.h"
#include "store/schema.h"

static sqlite3_stmt *next_running(Db *db, sqlite3_stmt *statement) {
  do {
    statement = sqlite3_next_stmt(db->handle, statement);
  } while (statement && !sqlite3_stmt_busy(statement));
  return statement;
}

sqlite3_stmt *caller_next(Db *db, sqlite3_stmt *statement, const char *function) {
  do {
    statement = next_running(db, statement);
  } while (statement && function && !sql_count_calls(sqlite3_sql(statement), function));
  return statement;
}

int caller_count_written(Db *db, const char *function) {
  int written = 0;
  for (sqlite3_stmt *caller = NULL; (caller = next_running(db, caller));) {
    written += sql_count_calls(sqlite3_sql(caller), function);
  }
  if (written || !db_has_temp(db)) return written;
  /* A temp view is the caller's own text too. */
  for (sqlite3_stmt *row =
           db_query(db, "SELECT sql FROM temp.sqlite_master WHERE type = 'view'", NULL);
       row; row = db_next(db, row)) {
    written += sql_count_calls(db_text(db, row, 0), function);
  }
  return written;
}

/* SELECT unenroll(lop, sinh_vien) FROM dangky would go on to drop the waiters that it promotes. */
static void refuse_dropping_the_promoted(Call *call) {
  if (call->function->effect != DROPS ||
      sqlite3_txn_state(call->db->handle, "main") == SQLITE_TXN_NONE ||
      !ledger_has_waiters(call->ledger) || !caller_walks_a_roster(call)) {
    return;
  }
  db_fail(
      call->db, SQLITE_ERROR,
      "this statement reads seats or holds while it frees them, and could drop the waiters it promotes, so "
      "nothing was changed; read them first, with WITH r AS MATERIALIZED (SELECT …) or into a temp table");
}

void caller_check_function(Call *call) {
  Db *db = call->db;
  int running = 0;
  sqlite3_stmt *last = NULL;
  for (sqlite3_stmt *caller = NULL; (caller = next_running(db, caller)); running++) {
    if (!sqlite3_stmt_readonly(caller)) {
      db_fail(db, SQLITE_ERROR,
              "cannot run under another write statement (INSERT, UPDATE, DELETE, a trigger or a "
              "CHECK), so nothing was changed; call it from a plain SELECT, or use enroll_batch()");
      return;
    }
    last = caller;
  }
  if (running == 1 && sql_is_lone_call(sqlite3_sql(last), call->function->name)) return;
  bool first = !repeats_has_seen(call);
  if (call->ledger->open_drafts || (first && !caller_count_written(db, call->function->name))) {
    db_fail(db, SQLITE_ERROR,
            "unsafe use from the file's schema (a view, trigger, CHECK or generated column), so "
            "nothing was changed; call it directly from a SELECT");
  }
  if (first) refuse_dropping_the_promoted(call);
  repeats_check(call);
}

void caller_check_schema_name(Db *db, const char *table) {
  for (sqlite3_stmt *caller = NULL; (caller = next_running(db, caller));) {
    const char *sql = sqlite3_sql(caller);
    for (char name[ID_SIZE]; sql && sql_next_qualifier(&sql, table, name, sizeof name);) {
      if (sqlite3_stricmp(name, "main") == 0 || sqlite3_db_readonly(db->handle, name) < 0) continue;
      db_fail(db, SQLITE_ERROR,
              "%s.%s would show and change main, not %s; open that file by itself", name, table,
              name);
    }
  }
}

const char *caller_check_table(Db *db, const char *table) {
  caller_check_schema_name(db, table);
  const char *writer = NULL;
  for (sqlite3_stmt *caller = NULL; (caller = next_running(db, caller));) {
    if (sqlite3_stmt_readonly(caller)) continue;
    if (writer || !sql_writes_to(sqlite3_sql(caller), table)) {
      db_fail(db, SQLITE_ERROR,
              "cannot be written from a trigger or under another write statement, so nothing was "
              "changed; write to it directly");
    } else if (!sqlite3_get_autocommit(db->handle) && sql_updates_from(sqlite3_sql(caller))) {
      /* On a virtual table it opens no statement journal, so a failure would keep earlier rows. */
      db_fail(db, SQLITE_ERROR,
              "SQLite cannot undo a failed UPDATE … FROM inside a transaction, so nothing was "
              "changed; use INSERT OR REPLACE INTO seats(lop, capacity) SELECT …");
    }
    writer = sqlite3_sql(caller);
  }
  return writer ? writer : "";
}
