/* The life of a draft. */
#include "store/draft.h"

#include "store/student.h"

enum { NESTED_DRAFTS_MAX = 8 };

/* A trigger that reads through the extension must not replace the catalog under its caller. */
static Catalog *choose_catalog(Draft *draft) {
  if (draft->ledger->open_drafts == 1) return &draft->ledger->catalog;
  return draft->own_catalog = ARENA_NEW(&draft->arena, Catalog, 1);
}

static void read_settings(Draft *draft, sqlite3_stmt *row) {
  Db *db = draft->db;
  ledger_require_format(db, sqlite3_column_int64(row, LOOKUP_FORMAT));
  draft->stamp = sqlite3_column_int64(row, LOOKUP_STAMP);
  draft->offer_seconds = smaller(sqlite3_column_int64(row, LOOKUP_OFFER_SECONDS), COUNT_MAX);
  draft->has_claims = sqlite3_column_int(row, LOOKUP_HAS_CLAIMS);
  draft->ledger->rush_setting = sqlite3_column_int(row, LOOKUP_RUSH);
  Catalog *catalog = choose_catalog(draft);
  if (db->rc) return;
  catalog_sync(catalog, db, draft->stamp, draft->schema->class_id.ignores_case);
  draft->has_permits = catalog->has_permits;
  if (catalog->tables) draft->catalog = catalog;
}

/* now is negative to read the clock. */
static void open_at(Draft *draft, Ledger *ledger, const char *code, const char *student, i64 now) {
  Db *db = &ledger->db;
  memset(draft, 0, offsetof(Draft, first_block));
  draft->ledger = ledger;
  draft->db = db;
  draft->schema = &ledger->schema;
  draft->last_changed_class = &draft->changed_classes;
  draft->last_changed_place = &draft->changed_places;

  draft->last_unsettled = &draft->unsettled;
  arena_init(&draft->arena, db, draft->first_block, sizeof draft->first_block);
  if (++ledger->open_drafts > NESTED_DRAFTS_MAX) {
    db_fail(db, SQLITE_ERROR, "the schema calls back into the extension without end");
  }

  draft->snapshot = class_lookup(ledger, code, student, true);
  draft->classes = (Map){&draft->arena, draft->schema->class_id.ignores_case, NULL};
  draft->students = (Map){&draft->arena, draft->schema->student_id.ignores_case, NULL};
  if (!draft->snapshot) return;
  draft->initialised = draft->schema->initialised;
  ledger->rush_setting = false;
  if (draft->initialised) {
    draft->now = now >= 0 ? now : ledger_now(ledger);
    read_settings(draft, draft->snapshot);
  }
  if (code) class_from_lookup(draft, draft->snapshot, student_find(draft, student));
}

void draft_open(Draft *draft, Ledger *ledger, const char *code, const char *student) {
  open_at(draft, ledger, code, student, -1);
}

void draft_close(Draft *draft) {
  db_done(draft->db, draft->snapshot);
  if (draft->own_catalog) catalog_free(draft->own_catalog);
  arena_free(&draft->arena);
  draft->ledger->open_drafts--;
}

static void restart_at(Draft *draft, const char *code, const char *student, i64 now) {
  draft_write(draft);
  draft_close(draft);
  open_at(draft, draft->ledger, code, student, now);
}

void draft_restart(Draft *draft, const char *code, const char *student) {
  restart_at(draft, code, student, draft->now);
}

void draft_keep_time(Draft *draft) {
  i64 now = ledger_now(draft->ledger);
  if (now != draft->now) restart_at(draft, NULL, NULL, now);
}

void ledger_refresh(Ledger *ledger) {
  Draft draft;
  draft_open(&draft, ledger, NULL, NULL);
  draft_close(&draft);
}

bool draft_require_init(Draft *draft, const char *feature) {
  if (!draft->initialised) {
    db_fail(draft->db, SQLITE_ERROR, "%s needs the enroll_* tables; run SELECT enroll_init() first",
            feature);
  }
  return !draft->db->rc;
}

void draft_log(Draft *draft, const char *word, const Class *lop, const char *student,
               const char *request_id) {
  const char *event[] = {word, class_code(lop), student, request_id};
  Feed *log = &draft->log;
  if (!draft->initialised) return;
  log->width = COUNT_OF(event);
  const char **cells =
      arena_make_room(&draft->arena, log->cells, sizeof event, log->rows, &draft->log_size);
  if (!cells) return;
  log->cells = cells;
  memcpy(cells + (size_t)log->rows++ * COUNT_OF(event), event, sizeof event);
}
