/*
** Where a write may come from.
**
** Not from under another write statement: that statement has read rows and will write them back, so
** UPDATE lop SET note = enroll(ma, 'x') would lose the decrement and corrupt an index on con_lai.
**
** Not from the file's own schema. SQLITE_DIRECTONLY stops views and triggers, but not a CHECK or a
** generated column parsed before the extension was loaded. So the caller's text must name the
** function, in one of the shapes of shape.c.
*/
#include "api/caller.h"

#include "api/shape.h"
#include "db/running.h"
#include "db/sql_text.h"

/* With a negative key, auxiliary data belongs to the whole run of the statement. */
enum { RUN_KEY = -0x656e726f };

/*
** SQLite does not say which running statement is calling. One that is paused has a row ready, and
** one in its first step has none. Past the first step they can look alike, so then all are judged.
*/
static Shape judge_callers(Call *call) {
  Db *db = call->db;
  bool some_lack_a_row = false;
  for (sqlite3_stmt *caller = NULL; (caller = running_next(db, caller));) {
    some_lack_a_row |= sqlite3_sql(caller) && !sqlite3_data_count(caller);
  }
  Shape shape = SHAPE_NO_CALL;
  for (sqlite3_stmt *caller = NULL; (caller = running_next(db, caller));) {
    if (some_lack_a_row && sqlite3_data_count(caller)) continue;
    Shape own = shape_check(call, caller);
    if (own != SHAPE_NO_CALL && shape != SHAPE_MANY_CALLS) shape = own;
  }
  return shape;
}

/* Judges the statement at the first call of each run, and remembers the verdict for the rest. */
static Shape shape_of_run(Call *call) {
  static const Shape one = SHAPE_ONE_CALL, many = SHAPE_MANY_CALLS;
  const Shape *known = sqlite3_get_auxdata(call->context, RUN_KEY);
  if (known) return *known;
  Shape shape = judge_callers(call);
  sqlite3_set_auxdata(call->context, RUN_KEY, (void *)(shape == one ? &one : &many), NULL);
  if (!sqlite3_get_auxdata(call->context, RUN_KEY)) db_fail_memory(call->db);
  return shape;
}

bool caller_check_function(Call *call) {
  Db *db = call->db;
  int running = 0;
  sqlite3_stmt *last = NULL;
  for (sqlite3_stmt *caller = NULL; (caller = running_next(db, caller)); running++) {
    if (!sqlite3_stmt_readonly(caller)) {
      db_fail(db, SQLITE_ERROR,
              "cannot run under another write statement (INSERT, UPDATE, DELETE, a trigger or a "
              "CHECK), so nothing was changed; call it from a plain SELECT, or use enroll_batch()");
      return false;
    }
    last = caller;
  }
  if (running == 1 && sql_is_lone_call(sqlite3_sql(last), call->function->name)) return true;
  Shape shape = call->ledger->open_drafts ? SHAPE_NO_CALL : shape_of_run(call);
  if (shape == SHAPE_NO_CALL) {
    db_fail(db, SQLITE_ERROR,
            "unsafe use from a view, trigger, CHECK or generated column, so nothing was changed; "
            "write the call in the SELECT itself, or use enroll_batch()");
  }
  return running == 1 && shape == SHAPE_ONE_CALL;
}

void caller_check_schema_name(Db *db, const char *table) {
  for (sqlite3_stmt *caller = NULL; (caller = running_next(db, caller));) {
    const char *sql = sqlite3_sql(caller);
    for (char name[ID_SIZE]; sql && sql_next_qualifier(&sql, table, name, sizeof name);) {
      if (sqlite3_stricmp(name, "main") == 0 || sqlite3_db_readonly(db->handle, name) < 0) continue;
      db_fail(db, SQLITE_ERROR,
              "%s.%s would show and change main, not %s; open that file by itself", name, table,
              name);
    }
  }
}

/*
** Writing a row leaves sqlite3_changes() at 1. When the statement ends, it either adds to the
** connection's total or, having failed, sets that to 0. So these two tell a run's later rows from
** the first row of the next, even if a new statement has the address of the old one.
*/
void caller_begin_row(Db *db, TableWrite *write, const char *table) {
  sqlite3_stmt *writer = NULL;
  int writers = 0;
  for (sqlite3_stmt *caller = NULL; (caller = running_next(db, caller));) {
    if (!sqlite3_stmt_readonly(caller) && writers++ == 0) writer = caller;
  }
  write->first_row = writers != 1 || writer != write->statement || !sqlite3_changes(db->handle) ||
                     sqlite3_total_changes(db->handle) != write->total_changes;
  write->statement = writer;
  if (!write->first_row) return;
  caller_check_schema_name(db, table);
  if (writers != 1 || !sql_writes_to(sqlite3_sql(writer), table)) {
    db_fail(db, SQLITE_ERROR,
            "cannot be written from a trigger or under another write statement, so nothing was "
            "changed; write to it directly");
  } else if (!sqlite3_get_autocommit(db->handle) && sql_updates_from(sqlite3_sql(writer))) {
    /* On a virtual table it opens no statement journal, so a failure would keep earlier rows. */
    db_fail(db, SQLITE_ERROR,
            "SQLite cannot undo a failed UPDATE … FROM inside a transaction, so nothing was "
            "changed; use INSERT OR REPLACE INTO seats(lop, capacity) SELECT …");
  }
}

void caller_end_row(Db *db, TableWrite *write) {
  write->total_changes = sqlite3_total_changes(db->handle);
  if (db->rc) write->statement = NULL;
}
