/* The life of a draft. */
#include "store/draft.h"

#include "db/host.h"
#include "store/install.h"
#include "store/place.h"

enum { NESTED_DRAFTS_MAX = 8 };

/* An inner draft must not replace the catalog under the outer one. */
static Catalog *choose_catalog(Draft *draft) {
  if (draft->ledger->open_drafts == 1) return &draft->ledger->catalog;
  return draft->own_catalog = ARENA_NEW(&draft->arena, Catalog, 1);
}

static void read_settings(Draft *draft, sqlite3_stmt *row) {
  Db *db = draft->db;
  const Schema *schema = draft->schema;
  install_require_format(schema, sqlite3_column_int64(row, LOOKUP_FORMAT));
  if (sqlite3_txn_state(db->handle, "main") == SQLITE_TXN_WRITE) host_require_triggers(db);
  draft->stamp = sqlite3_column_int64(row, LOOKUP_STAMP);
  draft->offer_seconds = smaller(sqlite3_column_int64(row, LOOKUP_OFFER_SECONDS), COUNT_MAX);
  draft->has_claims = sqlite3_column_type(row, LOOKUP_HAS_CLAIMS) != SQLITE_NULL;
  draft->ledger->rush_setting = sqlite3_column_int(row, LOOKUP_RUSH);
  Catalog *catalog = choose_catalog(draft);
  if (db->rc) return;
  db->skips_sync = !sqlite3_column_int(row, LOOKUP_SYNC);
  catalog_sync(catalog, db,
               &(CatalogSource){schema->format, draft->stamp, schema->class_id.ignores_case,
                                "SELECT {class_code} FROM main.{classes} WHERE {class_code} = ?1"});
  draft->catalog = catalog;
  /* Even a refusal restores lost triggers. An older format is left alone until something changes. */
  draft->needs_guard = schema->outdated && schema->format == LEDGER_FORMAT;
  draft->has_sections = catalog->has_sections || schema->block_views;
}

/* now is negative to read the clock. */
static void open_at(Draft *draft, Ledger *ledger, const char *code, const char *student, i64 now) {
  Db *db = &ledger->db;
  memset(draft, 0, offsetof(Draft, first_block));
  draft->ledger = ledger;
  draft->db = db;
  draft->schema = &ledger->schema;
  draft->cause.actor = *ledger->actor ? ledger->actor : NULL;
  draft->last_changed_class = &draft->changed_classes;
  draft->last_changed_place = &draft->changed_places;
  draft->last_unsettled = &draft->unsettled;
  arena_init(&draft->arena, db, draft->first_block, sizeof draft->first_block);
  if (++ledger->open_drafts > NESTED_DRAFTS_MAX) {
    db_fail(db, SQLITE_ERROR, "the schema calls back into the extension without end");
  }

  draft->snapshot = class_lookup(ledger, code, student, true);
  ledger->schema.users++;
  draft->classes = (Map){&draft->arena, draft->schema->class_id.ignores_case, NULL};
  draft->students = (Map){&draft->arena, draft->schema->student_id.ignores_case, NULL};
  draft->pools = (Map){&draft->arena, false, NULL};
  if (!draft->snapshot) return;
  draft->initialised = draft->schema->initialised;
  ledger->rush_setting = db->skips_sync = false;
  if (draft->initialised) {
    draft->now = now >= 0 ? now : ledger_now(ledger);
    read_settings(draft, draft->snapshot);
  }
  if (!code) return;
  bool has_claims = draft->has_claims && sqlite3_column_int(draft->snapshot, LOOKUP_HAS_CLAIMS);
  class_from_lookup(draft, draft->snapshot,
                    has_claims ? student_find(draft, student) : student_add(draft, student));
}

void draft_open(Draft *draft, Ledger *ledger, const char *code, const char *student) {
  open_at(draft, ledger, code, student, -1);
}

static void open_guarded_at(Draft *draft, Ledger *ledger, const char *code, const char *student,
                            i64 now) {
  open_at(draft, ledger, code, student, now);
  if (ledger->schema.outdated && !ledger->db.rc) {
    draft_close(draft);
    install_ledger(&ledger->schema);
    open_at(draft, ledger, code, student, now);
  }
  draft->guarded = true;
}

void draft_open_guarded(Draft *draft, Ledger *ledger, const char *code, const char *student) {
  open_guarded_at(draft, ledger, code, student, -1);
}

void draft_open_inner(Draft *draft, const Draft *outer, const char *code, const char *student) {
  open_at(draft, outer->ledger, code, student, outer->now);
  draft->cause = outer->cause;
}

void draft_close(Draft *draft) {
  db_done(draft->db, draft->snapshot);
  if (draft->own_catalog) catalog_free(draft->own_catalog);
  arena_free(&draft->arena);
  draft->ledger->open_drafts--;
  draft->ledger->schema.users--;
}

void ledger_refresh(Ledger *ledger) {
  Draft draft;
  draft_open(&draft, ledger, NULL, NULL);
  draft_close(&draft);
}

void ledger_refresh_schema(Ledger *ledger) {
  if (!ledger->schema.users) db_done(&ledger->db, class_lookup(ledger, NULL, NULL, true));
}

static void restart_at(Draft *draft, const char *code, const char *student, i64 now) {
  draft_write(draft);
  draft_close(draft);
  open_guarded_at(draft, draft->ledger, code, student, now);
}

void draft_restart(Draft *draft, const char *code, const char *student) {
  restart_at(draft, code, student, draft->now);
}

void draft_keep_time(Draft *draft) {
  i64 now = ledger_now(draft->ledger);
  if (now != draft->now) restart_at(draft, NULL, NULL, now);
}

void draft_set_cause(Draft *draft, const Cause *cause) {
  const char *actor = draft->cause.actor;
  bool same_actor = actor && cause->actor && strcmp(actor, cause->actor) == 0;
  draft->cause = (Cause){arena_copy(&draft->arena, cause->request_id),
                         same_actor ? actor : arena_copy(&draft->arena, cause->actor),
                         arena_copy(&draft->arena, cause->note)};
}

bool draft_require_init(Draft *draft, const char *feature) {
  if (!draft->initialised) {
    db_fail(draft->db, SQLITE_ERROR, "%s needs the enroll_* tables; run SELECT enroll_init() first",
            feature);
  }
  return !draft->db->rc;
}
