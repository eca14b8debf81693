/*
** Serves a batch through the same engine as single calls, many requests to a draft.
**
** Where classes cannot affect one another and nothing records the order, it goes class by class.
** The draft then stays in the processor's cache, one pass over the roster replaces a query for each
** request, and the seats are written in the order of dangky's index.
*/
#include "batch/batch.h"

#include "engine/serve.h"
#include "engine/trial.h"
#include "store/student.h"

#include <stdlib.h>

enum { SMALL_DRAFT = 1024, LARGE_DRAFT = 4096 };

typedef struct BatchRun {
  Batch *batch;
  Ledger *ledger;
  void (*fill)(Batch *batch, void *argument);
  void *argument;
  char *counts;
  Draft draft;
  int in_draft; /* requests since the draft was last written */
  i64 tally[OUTCOME_COUNT];
} BatchRun;

static void write_draft(BatchRun *run) {
  draft_restart(&run->draft, NULL, NULL);
  run->in_draft = 0;
}

/* A draft takes about 300 bytes a request, so it is written out in at most eight parts. */
static bool draft_is_full(const BatchRun *run) {
  return run->in_draft >= larger(LARGE_DRAFT, run->batch->count / 8);
}

/* The row shows the class that the answer is about, as enroll_detail() would. */
static void keep_answer(Batch *batch, BatchRow *row, const Answer *answer) {
  row->outcome = answer->outcome;
  if (strcmp(row->lop, answer->lop) != 0) row->lop = arena_copy(&batch->arena, answer->lop);
}

static void serve_row(BatchRun *run, BatchRow *row) {
  Ledger *ledger = run->ledger;
  if (row->outcome == OUTCOME_NONE && !ledger->db.rc) {
    Request enroll = {VERB_ENROLL, row->student, &row->lop, .adds = 1,
                      .cause = {.actor = *ledger->actor ? ledger->actor : NULL}};
    if (!run->batch->has_requests) enroll.cause.request_id = row->request_id;
    const Request *request = run->batch->has_requests ? row->request : &enroll;
    Answer answer;
    draft_flush_if_needed(&run->draft, request);
    row->outcome = OUTCOME_INVALID;
    if (engine_serve(&run->draft, request, &answer) && !ledger->db.rc) {
      keep_answer(run->batch, row, &answer);
    }
    if (ledger->promoted.unkept) promoted_settle(&ledger->promoted, true);
  }
  run->tally[row->outcome]++;
  /* Running any statement is how an interrupt gets noticed. */
  if (++run->in_draft % SMALL_DRAFT == 0) db_integer(run->draft.db, "SELECT 0", NULL);
}

static void serve_in_order(BatchRun *run) {
  for (int i = 0; i < run->batch->count && !run->draft.db->rc; i++) {
    if (draft_is_full(run)) write_draft(run);
    serve_row(run, &run->batch->rows[i]);
  }
}

static void serve_class(BatchRun *run, const BatchGroup *group, BatchRow *const *rows) {
  Draft *draft = &run->draft;
  for (int i = 0; i < group->rows && !draft->db->rc; i++) {
    bool fresh = i == 0 ? run->in_draft >= SMALL_DRAFT : draft_is_full(run);
    if (fresh) write_draft(run);
    if ((fresh || i == 0) && rows[i]->outcome != OUTCOME_INVALID && group->rows - i > 1) {
      Class *lop = class_find(draft, map_key(&group->node), NULL);
      if (lop) student_load_roster(draft, lop, smaller(group->rows - i, run->batch->count / 8 + 1));
    }
    serve_row(run, rows[i]);
  }
}

static int compare_groups(const void *one, const void *other) {
  const BatchGroup *const *a = one, *const *b = other;
  return strcmp(map_key(&(*a)->node), map_key(&(*b)->node));
}

/* A counting sort, which keeps each class's requests in their order. */
static void serve_by_class(BatchRun *run, Arena *arena) {
  Batch *batch = run->batch;
  BatchGroup **groups = ARENA_NEW(arena, BatchGroup *, batch->group_count);
  int *ends = ARENA_NEW(arena, int, batch->group_count);
  BatchRow **sorted = ARENA_NEW(arena, BatchRow *, batch->count);
  if (!groups || !ends || !sorted) return;
  int filled = 0;
  for (BatchGroup *group = map_first(&batch->groups); group; group = map_next(group)) {
    groups[group->number] = group;
    ends[group->number] = filled;
    filled += group->rows;
  }
  for (int i = 0; i < batch->count; i++) sorted[ends[batch->rows[i].group]++] = &batch->rows[i];
  qsort(groups, (size_t)batch->group_count, sizeof(BatchGroup *), compare_groups);
  for (int i = 0; i < batch->group_count; i++) {
    serve_class(run, groups[i], sorted + ends[groups[i]->number] - groups[i]->rows);
  }
}

static bool order_can_show(const Schema *schema) {
  bool codes_are_plain = schema->class_id.foldable && !id_column_is_numeric(&schema->class_id);
  return schema->initialised || schema->user_triggers || schema->extra_columns || !codes_are_plain;
}

static char *counts_as_json(Db *db, const i64 *tally) {
  sqlite3_str *json = sqlite3_str_new(db->handle);
  sqlite3_str_appendall(json, "{");
  for (int outcome = OUTCOME_NONE + 1; outcome < OUTCOME_COUNT; outcome++) {
    if (!tally[outcome]) continue;
    sqlite3_str_appendf(json, "%s\"%s\":%lld", sqlite3_str_length(json) > 1 ? "," : "",
                        outcome_word((Outcome)outcome), tally[outcome]);
  }
  sqlite3_str_appendall(json, "}");
  return db_finish_string(db, json);
}

static void read_and_serve(void *argument) {
  BatchRun *run = argument;
  Db *db = &run->ledger->db;
  /* The query may itself read through the extension, so no draft is open while it runs. */
  ledger_refresh(run->ledger);
  /* This may be a second attempt. */
  batch_free(run->batch);
  sqlite3_free(run->counts);
  memset(run->tally, 0, sizeof run->tally);
  batch_init(run->batch, run->ledger);
  run->fill(run->batch, run->argument);
  /* A later row must not drop a waiter whom an earlier row promoted. Reading promoted nobody. */
  promoted_settle(&run->ledger->promoted, false);
  run->ledger->promoted.noting = true;

  Arena order;
  arena_init(&order, db, NULL, 0);
  draft_open_guarded(&run->draft, run->ledger, NULL, NULL);
  if (run->batch->has_requests || order_can_show(&run->ledger->schema)) {
    serve_in_order(run);
  } else if (!db->rc) {
    serve_by_class(run, &order);
  }
  draft_write(&run->draft);
  draft_close(&run->draft);
  arena_free(&order);
  run->counts = counts_as_json(db, run->tally);
}

char *batch_run(Batch *batch, Ledger *ledger, void (*fill)(Batch *batch, void *argument),
                void *argument) {
  BatchRun run = {.batch = batch, .ledger = ledger, .fill = fill, .argument = argument};
  engine_guard(ledger, read_and_serve, &run);
  if (ledger->db.rc) batch_free(batch);
  return run.counts;
}
