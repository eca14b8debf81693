/*
** Catches SQLite evaluating one written call twice.
**
** In SELECT enroll(l, s) AS r FROM t WHERE r = 'enrolled' the WHERE gets a copy of the call. The
** first evaluation would seat the student and the second would show `already_enrolled`. Each copy
*is
** a site with its own sqlite3_context, so each run of a statement records its sites and their
** arguments, and a second evaluation is refused before it does anything.
**
** SQLite also copies a call into each arm of a UNION ALL, where every row still meets only one
*copy.
** That is allowed unless two arms bring the same arguments.
*/
#include "api/api.h"

#include "db/hash.h"
#include "db/sql_text.h"

/* With a negative key, auxiliary data belongs to the whole run of the statement. */
enum { RUN_KEY = -0x656e726f };

typedef struct Evaluation {
  const sqlite3_context *site;
  const Function *function;
  uint64_t arguments; /* their hash */
} Evaluation;

/* A site, or a set of arguments. */
typedef struct Seen {
  MapNode node;
  const sqlite3_context *first_site;
} Seen;

typedef struct SeenFunction {
  MapNode node;
  int sites;
  int written;  /* calls in the text; 0 until it matters */
  bool trusted; /* every site is known to be a written call */
} SeenFunction;

typedef struct Run {
  Evaluation first; /* noted only when another follows, so that a lone call needs no tables */
  Arena arena;
  Map sites, arguments, functions;
} Run;

static void free_run(void *run) {
  arena_free(&((Run *)run)->arena);
  sqlite3_free(run);
}

static void start_run(Call *call, Evaluation first) {
  Run *run = sqlite3_malloc(sizeof *run);
  if (run) {
    run->first = first;
    arena_init(&run->arena, call->db, NULL, 0);
    run->sites = run->arguments = run->functions = (Map){&run->arena, false, NULL};
    sqlite3_set_auxdata(call->context, RUN_KEY, run, free_run);
  }
  if (!sqlite3_get_auxdata(call->context, RUN_KEY)) db_fail_memory(call->db);
}

static uint64_t hash_arguments(Call *call) {
  uint64_t hash = hash_number(HASH_START, (i64)(intptr_t)call->function);
  for (int i = 0; i < call->argc; i++) {
    Span text = value_span(call->db, call->argv[i]);
    hash = hash_number(hash_bytes(hash, text.start, (size_t)(text.end - text.start)), -1);
  }
  return hash;
}

static void *note(Map *map, uint64_t number, size_t size) {
  char key[11] = {0};
  for (int i = 0; i < 10; i++, number >>= 7) key[i] = (char)(number | 0x80);
  return map_intern(map, key, size);
}

/* How many rows of the running statements' EXPLAIN output have this in a column. */
static int count_explained(Call *call, const char *explain, int column, const char *pattern) {
  Db *db = call->db;
  int count = 0;
  for (sqlite3_stmt *caller = NULL; (caller = caller_next(db, caller, call->function->name));) {
    sqlite3_stmt *row = db_prepare(db, "%s %s", explain, sqlite3_sql(caller));
    while (db_step(db, row)) {
      const char *text = db_text(db, row, column);
      count += text && sqlite3_strglob(pattern, text) == 0;
    }
    sqlite3_finalize(row);
  }
  return count;
}

/* Whether every site is a call that the user wrote. A subquery can hide a copy by dropping a call.
 */
static bool sites_are_all_written(Call *call) {
  const char *name = call->function->name;
  for (sqlite3_stmt *caller = NULL; (caller = caller_next(call->db, caller, name));) {
    if (sql_has_derived_table(sqlite3_sql(caller))) return false;
  }
  char site[64];
  sqlite3_snprintf(sizeof site, site, "%s(*)", name);
  return count_explained(call, "EXPLAIN", 5, site) == caller_count_written(call->db, name);
}

static bool is_compound(Call *call) {
  return count_explained(call, "EXPLAIN QUERY PLAN", 3, "*UNION ALL*") > 0;
}

/* Notes an evaluation. With a call, returns whether it is a second evaluation of a written call. */
static bool note_evaluation(Run *run, Evaluation evaluation, Call *call) {
  Seen *site = note(&run->sites, (uintptr_t)evaluation.site, sizeof *site);
  Seen *same = note(&run->arguments, evaluation.arguments, sizeof *same);
  SeenFunction *function = note(&run->functions, (uintptr_t)evaluation.function, sizeof *function);
  if (!site || !same || !function) return false;
  bool new_site = !site->first_site;
  site->first_site = evaluation.site;
  function->sites += new_site;
  if (!same->first_site) same->first_site = evaluation.site;
  if (!call) return false;

  if (new_site && function->sites > function->written) {
    function->written = caller_count_written(call->db, call->function->name);
    if (function->sites > function->written && !is_compound(call)) return true;
  }
  if (same->first_site == evaluation.site || function->trusted) return false;
  function->trusted = sites_are_all_written(call);
  return !function->trusted;
}

bool repeats_has_seen(const Call *call) {
  const Run *run = sqlite3_get_auxdata(call->context, RUN_KEY);
  return run && run->first.function == call->function;
}

void repeats_check(Call *call) {
  if (call->db->rc) return;
  Evaluation evaluation = {call->context, call->function, hash_arguments(call)};
  Run *run = sqlite3_get_auxdata(call->context, RUN_KEY);
  if (!run) {
    start_run(call, evaluation);
    return;
  }
  if (!map_first(&run->sites)) note_evaluation(run, run->first, NULL);
  if (!note_evaluation(run, evaluation, call)) return;
  db_fail(
      call->db, SQLITE_ERROR,
      "SQLite evaluates this call twice for a row, as when its result is named again in WHERE "
      "or GROUP BY. The first evaluation has taken effect and this one has not. Compute it once: "
      "WITH r AS MATERIALIZED (SELECT …), or add LIMIT -1 OFFSET 0 to a subquery, or use "
      "enroll_batch()");
}
