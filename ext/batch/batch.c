/*
** Serves a batch through the same engine as single calls, many requests to a draft.
**
** Where no rule ties one class to another, it goes class by class, and logs the seats afterwards in
** the order of the requests. One pass over the roster then replaces a query for each request, and
** the seats are written in the order of dangky's index.
*/
#include "batch/batch.h"

#include "db/page_cache.h"
#include "engine/serve.h"
#include "engine/trial.h"
#include "store/log.h"
#include "store/student.h"

#include <stdlib.h>

enum { SMALL_DRAFT = 1024, LARGE_DRAFT = 4096 };

/* About what a seat adds to the two indexes, in which the next request may land anywhere. */
enum { CACHE_BYTES_A_REQUEST = 48 };

typedef struct BatchRun {
  Batch *batch;
  Ledger *ledger;
  void (*fill)(Batch *batch, void *argument);
  void *argument;
  char *counts;
  PageCache page_cache;
  Draft draft;
  int in_draft; /* requests since the draft was last written */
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
  batch->limited |= answer->limited;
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
  if (++run->in_draft % SMALL_DRAFT == 0) db_notice_interrupt(run->draft.db);
}

static void serve_in_order(BatchRun *run) {
  for (int i = 0; i < run->batch->count && !run->draft.db->rc; i++) {
    if (draft_is_full(run)) write_draft(run);
    serve_row(run, &run->batch->rows[i]);
  }
}

/* Rows of one class lie far apart in memory, so the next ones are fetched while this one is served. */
static void fetch_ahead(BatchRow *const *rows, int left) {
#ifdef __GNUC__
  if (left > 8) __builtin_prefetch(rows[8]);
  if (left > 4) __builtin_prefetch(rows[4]->student);
#else
  (void)rows, (void)left;
#endif
}

static void serve_class(BatchRun *run, const BatchGroup *group, BatchRow *const *rows) {
  Draft *draft = &run->draft;
  /* Each part that is written journals the pages it touches, and with enroll_timetable that is most
  ** of that index. Without it, small parts are the faster. */
  if (!draft->initialised && run->in_draft >= SMALL_DRAFT) write_draft(run);
  /* What a student did in earlier classes no longer matters, and a small map is a fast one. */
  draft->students.nodes = NULL;
  for (int i = 0; i < group->rows && !draft->db->rc; i++) {
    bool fresh = draft_is_full(run);
    if (fresh) write_draft(run);
    if ((fresh || i == 0) && rows[i]->outcome != OUTCOME_INVALID && group->rows - i > 1) {
      Class *lop = class_find(draft, map_key(&group->node), NULL);
      if (lop) student_load_roster(draft, lop, smaller(group->rows - i, run->batch->count / 8 + 1));
    }
    fetch_ahead(rows + i, group->rows - i);
    serve_row(run, rows[i]);
    log_discard(draft);
  }
}

static void log_in_order(BatchRun *run) {
  Draft *draft = &run->draft;
  const Batch *batch = run->batch;
  for (const BatchRow *row = batch->rows; row < batch->rows + batch->count; row++) {
    if (row->outcome != OUTCOME_ENROLLED) continue;
    log_event_by_code(draft, EVENT_ENROLLED, row->lop, row->student, NULL);
    if (draft->log.rows == LARGE_DRAFT) log_write(draft);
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
  log_in_order(run);
}

/* Whether each request can do no more than take a seat, whatever happens in other classes. */
static bool classes_are_independent(const Batch *batch, const Draft *draft) {
  const Schema *schema = draft->schema;
  bool codes_are_plain = schema->class_id.foldable && !id_column_is_numeric(&schema->class_id);
  bool has_rules = schema->block_views || (draft->catalog && draft->catalog->in_use_count);
  return codes_are_plain && !has_rules && !draft->has_claims && !schema->user_triggers &&
         !schema->extra_columns && !batch->has_requests && !batch->has_request_ids;
}

static void read_and_serve(void *argument) {
  BatchRun *run = argument;
  Db *db = &run->ledger->db;
  batch_refill(run->batch, run->ledger, run->fill, run->argument);
  page_cache_grow(&run->page_cache, db, (i64)run->batch->count * CACHE_BYTES_A_REQUEST);

  Arena order;
  arena_init(&order, db, NULL, 0);
  draft_open_guarded(&run->draft, run->ledger, NULL, NULL);
  if (!db->rc && classes_are_independent(run->batch, &run->draft)) {
    serve_by_class(run, &order);
  } else {
    serve_in_order(run);
  }
  draft_write(&run->draft);
  draft_close(&run->draft);
  arena_free(&order);
  sqlite3_free(run->counts);
  run->counts = batch_count(run->batch, db);
}

char *batch_run(Batch *batch, Ledger *ledger, void (*fill)(Batch *batch, void *argument),
                void *argument) {
  BatchRun run = {.batch = batch, .ledger = ledger, .fill = fill, .argument = argument};
  engine_guard(ledger, read_and_serve, &run);
  page_cache_restore(&run.page_cache, &ledger->db);
  if (ledger->db.rc) batch_free(batch);
  return run.counts;
}
