/* What SQLite's plan for the calling statement says about how it will make a call. */
#include "api/api.h"

#include "db/sql_text.h"

/* The statements that name the function, or all that are running if it is in a temp view. */
static sqlite3_stmt *next_caller(Call *call, sqlite3_stmt *statement) {
  const char *name = call->function->name;
  return caller_next(call->db, statement, caller_next(call->db, NULL, name) ? name : NULL);
}

/* How many rows of the callers' EXPLAIN output pass the test. */
static int count_explained(Call *call, const char *explain,
                           bool (*test)(Db *db, sqlite3_stmt *row, const char *pattern),
                           const char *pattern) {
  Db *db = call->db;
  int count = 0;
  for (sqlite3_stmt *caller = NULL; (caller = next_caller(call, caller));) {
    sqlite3_stmt *row = db_prepare(db, "%s %s", explain, sqlite3_sql(caller));
    while (db_step(db, row)) count += test(db, row, pattern);
    sqlite3_finalize(row);
  }
  return count;
}

static bool column_matches(Db *db, sqlite3_stmt *row, int column, const char *pattern) {
  const char *text = db_text(db, row, column);
  return text && sqlite3_strglob(pattern, text) == 0;
}

static bool step_matches(Db *db, sqlite3_stmt *row, const char *pattern) {
  return column_matches(db, row, 3, pattern);
}

static bool operand_matches(Db *db, sqlite3_stmt *row, const char *pattern) {
  return column_matches(db, row, 5, pattern);
}

static bool opens_seats_or_holds(Db *db, sqlite3_stmt *row, const char *opcode) {
  static const char sql[] = "SELECT 1 FROM main.sqlite_master WHERE rootpage = ?1"
                            " AND (lower(tbl_name) = 'dangky' OR name = 'enroll_claim_expiry')";
  return column_matches(db, row, 1, opcode) && sqlite3_column_int(row, 4) == 0 &&
         db_integer(db, sql, PARAMS(as_integer(sqlite3_column_int64(row, 3))));
}

static int count_steps(Call *call, const char *pattern) {
  return count_explained(call, "EXPLAIN QUERY PLAN", step_matches, pattern);
}

/* A temp view counts as one. */
static Subqueries find_subqueries(Call *call) {
  const char *name = call->function->name;
  bool in_view = !caller_next(call->db, NULL, name);
  Subqueries all = {in_view, in_view};
  for (sqlite3_stmt *caller = NULL; (caller = next_caller(call, caller));) {
    Subqueries found = sql_find_subqueries(sqlite3_sql(caller), name);
    all = (Subqueries){all.count + found.count, all.have_call || found.have_call};
  }
  return all;
}

bool caller_is_compound(Call *call) {
  return count_steps(call, "*UNION ALL*") > 0;
}

/* A subquery can drop one call and so hide the copy of another. */
bool caller_wrote_every_site(Call *call) {
  if (find_subqueries(call).have_call) return false;
  const char *name = call->function->name;
  char site[64];
  sqlite3_snprintf(sizeof site, site, "%s(*)", name);
  return count_explained(call, "EXPLAIN", operand_matches, site) ==
         caller_count_written(call->db, name);
}

bool caller_may_join_the_call(Call *call) {
  Subqueries subqueries = find_subqueries(call);
  if (!subqueries.have_call) return false;
  int kept_apart = count_steps(call, "MATERIALIZE*") + count_steps(call, "CO-ROUTINE*") +
                   count_steps(call, "*SCALAR SUBQUERY*") + count_steps(call, "*LIST SUBQUERY*");
  int loops = count_steps(call, "SCAN *") + count_steps(call, "SEARCH *");
  /* Each query that is still apart has one loop of its own. */
  return kept_apart < subqueries.count && loops > 1 + kept_apart;
}

/* A search by student meets nobody else, and a materialized query has finished reading. */
bool caller_walks_a_roster(Call *call) {
  return count_explained(call, "EXPLAIN", opens_seats_or_holds, "OpenRead") &&
         !count_steps(call, "*INDEX*sinh_vien=[?]*") && !count_steps(call, "*KEY*sinh_vien=[?]*") &&
         !count_steps(call, "MATERIALIZE*");
}
