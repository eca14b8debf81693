/*
** SQLite takes every function for a pure one. It evaluates a select list before it sorts and limits,
** tests a WHERE in any order, and copies the expression behind an alias. So a statement may write
** only if two things show that it makes each call once for each of its rows, in their order.
**
** Its text: every call stands in the select list of one query, which does not merge rows.
** Its bytecode: no call was copied or dropped, and each result goes straight to the output.
*/
#include "api/shape.h"

#include "api/arguments.h"
#include "api/own_changes.h"
#include "db/sql_calls.h"

static const Function *find_writer(const Token *name, int argc) {
  const Function *function = NULL;
  while ((function = function_named(name, function))) {
    bool fits = argc == ANY_ARGC || (argc >= function->fewest && argc <= function->most);
    if (fits && function->effect == WRITES) break;
  }
  return function;
}

static bool is_writer(const Token *name, int argc) {
  return find_writer(name, argc) != NULL;
}

/* The function that writes which this op calls, or NULL. Its p4 is like enroll(2). */
static const Function *writer_of(const Op *op) {
  if (!op_is(op, " Function PureFunc ")) return NULL;
  Token name = token_after((Token){.rest = op->p4});
  return find_writer(&name, *name.rest ? name.rest[1] - '0' : ANY_ARGC);
}

/* The address of the first op after the call that shows its row, stores it or passes it on. */
static int find_output(const Program *program, int call) {
  int at = call;
  for (; at < program->count - 1; at++) {
    const Op *op = &program->ops[at];
    /* What runs only once is a subquery or an IN list, and Found is count(DISTINCT …)'s test. */
    if (op_is(op, " Once ") && op->p2 > at) at = op->p2 - 1;
    if (op_is(op, " IdxInsert ") && op_is(op - 2, " Found ")) continue;
    if (op_is(op, " ResultRow Insert IdxInsert SorterInsert Yield ")) break;
  }
  return at;
}

static bool is_aggregated(const Program *program, int call, int output) {
  while (call < output && !op_is(&program->ops[call], " AggStep ")) call++;
  return call < output;
}

static const char *flaw_in_program(Call *call, const Program *program, const Calls *calls) {
  bool materialized = calls->position == IN_MATERIALIZED;
  int compiled = 0, outputs = 0;
  int once_until = 0; /* the end of the part that runs once, as a MATERIALIZED query does */
  Site site = {call->ledger, program, .argv = call->argv, .alone = calls->count == 1,
               .limited = calls->limited};
  const char *flaw = NULL;
  for (int at = 0; at < program->count; at++) {
    const Op *op = &program->ops[at];
    if (op->p2 > once_until && op_is(op, " Once ")) once_until = op->p2;
    const Function *writer = writer_of(op);
    if (!writer) continue;
    compiled++;
    if (calls->position == IN_JSON_EACH) continue;
    int output = find_output(program, at);
    if (output != site.output && outputs++) site.earlier_output = site.output;
    site.signature = writer->signature;
    site.call = at;
    site.output = output;
    if (!op_is(&program->ops[output], materialized ? " Insert " : " ResultRow ")) {
      flaw = "SQLite would make the calls before it sorts or limits the rows";
    } else if ((at < once_until) != materialized) {
      flaw = "SQLite would not run the query that makes the calls exactly once";
    } else if (calls->skips_rows && is_aggregated(program, at, output)) {
      flaw = "HAVING or OFFSET would hide rows whose calls have been made";
    } else if (!flaw && calls->reads_rows) {
      flaw = own_changes_flaw(&site);
    }
  }
  /* Reading from a UNION ALL, each arm gets its own copy of the select list and its own output. */
  if (compiled == calls->count) return flaw;
  if (outputs > 1 && !calls->union_all && compiled == calls->count * outputs) return flaw;
  return "SQLite would not make each call once for a row, as when its alias is used again";
}

static const char *flaw_in_plan(Call *call, const char *sql, const Calls *calls) {
  Program program;
  program_load(&program, call->db, sql);
  const char *flaw = flaw_in_program(call, &program, calls);
  arena_free(&program.arena);
  return flaw;
}

static const char *flaw_in_statement(Call *call, sqlite3_stmt *statement, const Calls *calls) {
  if (calls->position == ELSEWHERE) {
    return "a call may stand only in the select list of the outermost query, or of one "
           "MATERIALIZED query";
  }
  if (calls->merges_rows) return "DISTINCT, a window, UNION, EXCEPT or INTERSECT would hide calls";
  if (calls->position == IN_MATERIALIZED && (calls->ordered || calls->union_all)) {
    return "SQLite need not keep the order of a MATERIALIZED query with ORDER BY or UNION ALL";
  }
  if (!calls->reads_rows && !calls->has_clauses && calls->count == 1) return NULL;
  const char *flaw = flaw_in_plan(call, sqlite3_sql(statement), calls);
  if (flaw || !calls->ordered || !sqlite3_bind_parameter_count(statement)) return flaw;
  /* A bound value, as of LIKE ?, can make SQLite choose another index, and then sort. */
  char *bound = sqlite3_expanded_sql(statement);
  if (bound) flaw = flaw_in_plan(call, bound, calls);
  sqlite3_free(bound);
  return bound ? flaw : "its parameters cannot be read";
}

static void refuse_shape(Call *call, const char *flaw) {
  const Function *function = call->function;
  if (call->db->rc) return;
  db_fail(call->db, SQLITE_ERROR, "%s, so nothing was changed; write ", flaw);
  if (function->signature) {
    Shown columns;
    db_explain(call->db, "SELECT enroll_batch('SELECT %s FROM …', %Q) and read enroll_results",
               signature_show(function->signature, &columns), function->name);
  } else {
    db_explain(call->db, "SELECT %s(…) alone, or FROM (SELECT … ORDER BY … LIMIT …)",
               function->name);
  }
}

Shape shape_check(Call *call, sqlite3_stmt *statement) {
  Calls calls = sql_find_calls(sqlite3_sql(statement), is_writer);
  if (!calls.count) return SHAPE_NO_CALL;
  /* No row decides what SELECT 1 WHERE enroll_init() IS NULL does. A script uses it to be quiet. */
  bool concerns_rows = calls.reads_rows || calls.have_arguments;
  const char *flaw = concerns_rows ? flaw_in_statement(call, statement, &calls) : NULL;
  if (flaw) refuse_shape(call, flaw);
  return calls.count == 1 && !calls.reads_rows ? SHAPE_ONE_CALL : SHAPE_MANY_CALLS;
}
