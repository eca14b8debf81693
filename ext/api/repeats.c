/*
** Catches SQLite evaluating one written call twice.
**
** In SELECT enroll(l, s) AS r FROM t WHERE r = 'enrolled' the WHERE gets a copy of the call. The
** first evaluation would seat the student and the second would show `already_enrolled`. Each copy
** is a site with its own sqlite3_context, so each run of a statement records its sites and their
** arguments, and a second evaluation is refused before it does anything.
**
** SQLite also copies a call into each arm of a UNION ALL, where every row still meets only one
** copy. That is allowed unless two arms bring the same arguments.
** And it merges a subquery into a join, where one site runs again for each row that matches.
*/
#include "api/api.h"

#include "db/hash.h"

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
  int written;   /* calls in the text; 0 until it matters */
  bool trusted;  /* every site is known to be a written call */
  bool unjoined; /* a site is known to run once for each row that its own query has */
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

/* Notes an evaluation. With a call, returns whether it is a second evaluation of a written call. */
static bool note_evaluation(Run *run, Evaluation evaluation, Call *call) {
  Seen *site = note(&run->sites, (uintptr_t)evaluation.site, sizeof *site);
  Seen *same = note(&run->arguments, evaluation.arguments, sizeof *same);
  SeenFunction *function = note(&run->functions, (uintptr_t)evaluation.function, sizeof *function);
  if (!site || !same || !function) return false;
  bool new_site = !site->first_site;
  site->first_site = evaluation.site;
  function->sites += new_site;
  bool new_arguments = !same->first_site;
  if (new_arguments) same->first_site = evaluation.site;
  if (!call) return false;

  if (new_site && function->sites > function->written) {
    function->written = caller_count_written(call->db, call->function->name);
    if (function->sites > function->written && !caller_is_compound(call)) return true;
  }
  if (new_arguments) return false;
  if (same->first_site == evaluation.site) {
    function->unjoined = function->unjoined || !caller_may_join_the_call(call);
    return !function->unjoined;
  }
  function->trusted = function->trusted || caller_wrote_every_site(call);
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
      "or GROUP BY, or joined. The first evaluation has taken effect and this one has not. Compute "
      "it once: WITH r AS MATERIALIZED (SELECT …), or add LIMIT -1 OFFSET 0 to a subquery%s",
      call->function->run == sql_enroll ? ", or use enroll_batch()" : "");
}
