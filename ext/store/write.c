/* Stores a draft. Seats go before they come, so that a user's UNIQUE index allows a swap. */
#include "store/place.h"

#include <stdlib.h>

/* From here on one statement for all the seats beats a statement for each. */
enum { MANY_SEATS = 8 };

static void delete_seat(Db *db, const Place *place) {
  db_write_exactly(
      db, 1, "dangky",
      "DELETE FROM main.dangky WHERE lop = ?1 COLLATE {class_collation} AND sinh_vien = ?2",
      PARAMS(as_text(class_code(place->lop)), as_text(place->spelling)));
}

/* By difference, so that verify_writes() can tell if a user's trigger has moved it too. */
static void update_counter(Draft *draft, const Class *lop) {
  Db *db = draft->db;
  Param key = draft->schema->class_rowids ? as_integer(lop->rowid) : as_text(class_code(lop));
  db_write_exactly(db, 1, "lop",
                   "UPDATE {or_fail} main.lop SET con_lai = con_lai + ?2 WHERE {class_key} = ?1",
                   PARAMS(key, as_integer(lop->con_lai - lop->stored_con_lai)));
}

static bool is_new_seat(const Place *place) {
  return place->seated && !place->was_seated;
}

static int compare_seats(const void *one, const void *other) {
  const char *const *a = one, *const *b = other;
  return a[0] == b[0] ? strcmp(a[1], b[1]) : strcmp(a[0], b[0]);
}

static void insert_seats_together(Draft *draft, int count) {
  static const char sql[] = "INSERT {or_fail} INTO main.dangky(lop, sinh_vien)"
                            " SELECT enroll_1, enroll_2 FROM main.enroll_feed";
  const char **seats = ARENA_NEW(&draft->arena, const char *, 2 * count), **cell = seats;
  if (!seats) return;
  for (const Place *place = draft->changed_places; place; place = place->next_changed) {
    if (!is_new_seat(place)) continue;
    *cell++ = class_code(place->lop);
    *cell++ = place->spelling;
  }
  if (!draft->schema->extra_columns) qsort(seats, (size_t)count, 2 * sizeof *seats, compare_seats);
  feed_write(draft->db, "dangky", sql, (Feed){seats, 2, count}, NULL);
}

static void insert_seat(Db *db, const Place *place) {
  const char *code = class_code(place->lop);
  db_write_exactly(db, 1, "dangky",
                   "INSERT {or_fail} INTO main.dangky(lop, sinh_vien) VALUES(?1, ?2)",
                   PARAMS(as_text(code), as_text(place->spelling)));
  if (place->promoted && (db->rc & 0xff) == SQLITE_CONSTRAINT) {
    db_explain(db, ", on promoting the waiter %Q; to pass them over, run unenroll(%Q, %Q)",
               place->spelling, code, place->spelling);
  }
}

static void insert_seats(Draft *draft, int count) {
  Db *db = draft->db;
  if (count >= MANY_SEATS && !draft->schema->user_triggers && !draft->settled) {
    insert_seats_together(draft, count);
    return;
  }
  for (const Place *place = draft->changed_places; place && !db->rc; place = place->next_changed) {
    if (is_new_seat(place)) insert_seat(db, place);
  }
}

/* A user's trigger that also counts seats, or takes a new row back, would lose or oversell them. */
static void verify_writes(Draft *draft) {
  Db *db = draft->db;
  for (const Class *lop = draft->changed_classes; lop; lop = lop->next_changed) {
    if (db_integer(db, "SELECT con_lai = ?2 FROM main.lop WHERE ma = ?1",
                   PARAMS(as_text(class_code(lop)), as_integer(lop->con_lai)))) {
      continue;
    }
    db_fail(db, SQLITE_CONSTRAINT_TRIGGER,
            "a trigger also changed con_lai of class %Q, which would count a seat twice, so "
            "nothing was changed; drop that trigger",
            class_code(lop));
  }
  for (const Place *place = draft->changed_places; place; place = place->next_changed) {
    if (place_has_row(db, place) == place->seated) continue;
    db_fail(db, SQLITE_CONSTRAINT_TRIGGER,
            "a trigger undid the write to dangky for %Q in class %Q, so nothing was changed",
            place->spelling, class_code(place->lop));
  }
}

static void write_claim(Draft *draft, const Place *place) {
  Db *db = draft->db;
  static const char put_sql[] =
      "REPLACE INTO main.enroll_claim(sinh_vien, lop, expires_at, offered, ticket, recheck_at)"
      " VALUES(?1, ?2, ?3, ?4, ?5, ?6)";
  static const char delete_sql[] =
      "DELETE FROM main.enroll_claim WHERE sinh_vien = ?1 AND lop = ?2";
  Param student = as_text(place->spelling), code = as_text(class_code(place->lop));
  if (place->expires_at || place->ticket) {
    /* Or a mistyped id would fail the call of whoever later frees it a seat. */
    if (!place->claim_stored) schema_require_parent(draft->schema, place->spelling);
    db_write_exactly(db, 1, "enroll_claim", put_sql,
                     PARAMS(student, code, as_nonzero(place->expires_at),
                            as_integer(place->offered), as_nonzero(place->ticket),
                            as_nonzero(place->recheck_at)));
  } else if (place->claim_stored) {
    db_write_exactly(db, 1, "enroll_claim", delete_sql, PARAMS(student, code));
  }
}

static void write_class_row(Db *db, const Class *lop) {
  static const char sql[] =
      "UPDATE main.enroll_class SET capacity = ?2, enrolled = ?3, held = ?4, waiting = ?5,"
      " tickets = ?6, bookmark = ?7, reserve_use = ?8 WHERE lop = ?1";
  size_t reserves = lop->reserve_use ? (size_t)lop->section->reserve_count : 0;
  db_write_exactly(db, 1, "enroll_class", sql,
                   PARAMS(as_text(class_code(lop)), as_integer(lop->capacity),
                          as_integer(lop->enrolled), as_integer(lop->held),
                          as_integer(lop->waiting), as_integer(lop->tickets),
                          as_blob(lop->waiting ? &lop->bookmark : NULL, sizeof lop->bookmark),
                          as_blob(lop->reserve_use, (1 + reserves) * sizeof(i64))));
}

static void write_log(Draft *draft) {
  static const char sql[] =
      "INSERT {or_fail} INTO main.enroll_log(at, event, lop, sinh_vien, request_id)"
      " SELECT ?1, enroll_1, enroll_2, enroll_3, enroll_4 FROM main.enroll_feed";
  if (draft->log.rows)
    feed_write(draft->db, "enroll_log", sql, draft->log, PARAMS(as_integer(draft->now)));
}

void draft_write(Draft *draft) {
  Db *db = draft->db;
  /* The lock keeps the snapshot from here on, and an open cursor would slow every write. */
  db_done(db, draft->snapshot);
  draft->snapshot = NULL;
  if (db->rc) return;

  int new_seats = 0;
  for (const Place *place = draft->changed_places; place; place = place->next_changed) {
    if (place->was_seated && !place->seated) delete_seat(db, place);
    new_seats += is_new_seat(place);
  }
  for (const Class *lop = draft->changed_classes; lop; lop = lop->next_changed) {
    if (lop->con_lai != lop->stored_con_lai) update_counter(draft, lop);
  }
  insert_seats(draft, new_seats);
  if (draft->schema->user_triggers) verify_writes(draft);
  if (!draft->initialised) return;

  /* After dangky, whose triggers leave marks in these rows that the draft has already acted on. */
  for (const Place *place = draft->changed_places; place; place = place->next_changed) {
    if (place->claim_changed) write_claim(draft, place);
  }
  for (const Class *lop = draft->changed_classes; lop; lop = lop->next_changed) {
    if (lop->row_changed) write_class_row(db, lop);
  }
  write_log(draft);
}
