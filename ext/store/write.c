/* Stores a draft. Seats go before they come, so that a user's UNIQUE index allows a swap. */
#include "store/foreign_keys.h"
#include "store/log.h"
#include "store/place.h"
#include "store/pool.h"
#include "store/reserves.h"
#include "store/words.h"

#include <stdlib.h>

/* Fewer seats go in faster one by one: a longer statement's journal spills to a temporary file. */
enum { MANY_SEATS = 64 };

typedef struct Writing {
  Draft *draft;
  Db *db;
  /* Our triggers are told to stand aside. Not if the user's triggers, or the cascades from a deleted
  ** seat, could write the two tables meanwhile. */
  bool silent;
} Writing;

static void write_users_row(const Writing *writing, Role table, const char *sql,
                            const Param *params) {
  if (writing->silent) sqlite3_set_last_insert_rowid(writing->db->handle, OWN_WRITE);
  db_write_exactly(writing->db, 1, schema_name(writing->draft->schema, table), sql, params);
  if (writing->silent) sqlite3_set_last_insert_rowid(writing->db->handle, 0);
}

static void delete_seat(const Writing *writing, const Place *place) {
  write_users_row(
      writing, ROLE_ENROLLMENTS,
      "DELETE FROM main.{enrollments} WHERE {enrollment_class} = ?1 COLLATE {class_collation}"
      " AND {enrollment_student} = ?2",
      PARAMS(as_text(class_code(place->lop)), as_text(place->spelling)));
}

/* By difference, so that verify_writes() can tell if a user's trigger has moved it too. */
static void update_counter(const Writing *writing, const Class *lop) {
  Param key =
      writing->draft->schema->class_rowids ? as_integer(lop->rowid) : as_text(class_code(lop));
  write_users_row(
      writing, ROLE_CLASSES,
      "UPDATE {or_fail} main.{classes} SET {seats_left} = {seats_left} + ?2 WHERE {class_key} = ?1",
      PARAMS(key, as_integer(lop->con_lai - lop->stored.con_lai)));
}

static bool is_new_seat(const Place *place) {
  return place->seated && !place->was_seated;
}

#define INSERT_SEATS                                                                               \
  "INSERT {or_fail} INTO main.{enrollments}({enrollment_class}, {enrollment_student})"

static void insert_seat(const Writing *writing, const char *code, const char *student) {
  write_users_row(writing, ROLE_ENROLLMENTS, INSERT_SEATS " VALUES(?1, ?2)",
                  PARAMS(as_text(code), as_text(student)));
}

static int compare_seats(const void *one, const void *other) {
  const char *const *a = one, *const *b = other;
  return a[0] == b[0] ? strcmp(a[1], b[1]) : strcmp(a[0], b[0]);
}

static void insert_seats_together(const Writing *writing, int count) {
  Draft *draft = writing->draft;
  const char **seats = ARENA_NEW(&draft->arena, const char *, 2 * count), **cell = seats;
  if (!seats) return;
  for (const Place *place = draft->changed_places; place; place = place->next_changed) {
    if (!is_new_seat(place)) continue;
    *cell++ = class_code(place->lop);
    *cell++ = place->spelling;
  }
  if (!draft->schema->extra_columns) qsort(seats, (size_t)count, 2 * sizeof *seats, compare_seats);
  static const char flag_sql[] = "UPDATE main.enroll_state SET seating = ?1";
  /* OWN_WRITE would last for one row, because each insert changes last_insert_rowid(). */
  if (writing->silent) db_write(writing->db, flag_sql, PARAMS(as_integer(1)));
  feed_write(writing->db, schema_name(draft->schema, ROLE_ENROLLMENTS),
             INSERT_SEATS " SELECT enroll_1, enroll_2 FROM main.enroll_feed",
             (Feed){seats, 2, count}, NULL);
  if (writing->silent) db_write(writing->db, flag_sql, PARAMS(as_integer(0)));
}

static void insert_seats(const Writing *writing, int count) {
  Draft *draft = writing->draft;
  Db *db = writing->db;
  if (count >= MANY_SEATS && !draft->schema->user_triggers && !draft->promoted) {
    insert_seats_together(writing, count);
    return;
  }
  for (const Place *place = draft->changed_places; place && !db->rc; place = place->next_changed) {
    if (!is_new_seat(place)) continue;
    insert_seat(writing, class_code(place->lop), place->spelling);
    /* Any other rejection is found by a trial, but a rollback would end the trial's transaction. */
    if (place->promoted && is_rejection(db->rc) &&
        sqlite3_txn_state(db->handle, "main") != SQLITE_TXN_WRITE) {
      rejections_add(&draft->ledger->rejections, class_code(place->lop), place->spelling,
                     db->message);
      db_explain(db, ", on promoting the waiter %Q; try again, and they will be passed over",
                 place->spelling);
    }
  }
}

/* A user's trigger that also counts seats, or takes a new row back, would lose or oversell them. */
static void verify_writes(Draft *draft) {
  Db *db = draft->db;
  for (const Class *lop = draft->changed_classes; lop; lop = lop->next_changed) {
    if (db_integer(db, "SELECT {seats_left} = ?2 FROM main.{classes} WHERE {class_code} = ?1",
                   PARAMS(as_text(class_code(lop)), as_integer(lop->con_lai)))) {
      continue;
    }
    db_fail(db, SQLITE_CONSTRAINT_TRIGGER,
            "a trigger also changed %s of class %Q, which would count a seat twice, so "
            "nothing was changed; drop that trigger",
            schema_name(draft->schema, ROLE_SEATS_LEFT), class_code(lop));
  }
  for (const Place *place = draft->changed_places; place; place = place->next_changed) {
    if (!place->seat_known || place_has_row(db, place) == place->seated) continue;
    db_fail(db, SQLITE_CONSTRAINT_TRIGGER,
            "a trigger undid the write to %s for %Q in class %Q, so nothing was changed",
            schema_name(draft->schema, ROLE_ENROLLMENTS), place->spelling, class_code(place->lop));
  }
}

/* A mistyped id is refused now, and not passed over for ever in the queue. */
static void require_student(Draft *draft, const char *student) {
  const char *table = foreign_keys_are_enforced(draft->schema)
                          ? foreign_keys_find_lack(draft->schema, student)
                          : NULL;
  if (table) {
    db_fail(draft->db, SQLITE_CONSTRAINT_FOREIGNKEY,
            "FOREIGN KEY constraint failed: student %Q is not in %s", student, table);
  }
}

static void write_claim(Draft *draft, Place *place) {
  static const char put_sql[] =
      "REPLACE INTO main.enroll_claim(sinh_vien, lop, expires_at, offered, ticket, recheck_at, joined, rejected)"
      " VALUES(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
  static const char delete_sql[] =
      "DELETE FROM main.enroll_claim WHERE sinh_vien = ?1 AND lop = ?2";
  Param student = as_text(place->spelling), code = as_text(class_code(place->lop));
  if (place->expires_at || place->ticket) {
    if (!place->claim_stored && !place->carried) require_student(draft, place->spelling);
    db_write_exactly(draft->db, 1, "enroll_claim", put_sql,
                     PARAMS(student, code, as_nonzero(place->expires_at),
                            as_integer(place->offered), as_nonzero(place->ticket),
                            as_nonzero(place->recheck_at), as_nonzero(place->joined),
                            as_nonzero(place->rejected)));
  } else if (place->claim_stored) {
    db_write_exactly(draft->db, 1, "enroll_claim", delete_sql, PARAMS(student, code));
  }
  place->claim_stored = place->expires_at || place->ticket;
}

/* If our triggers have seen more than our own writes, the user's have seated or dropped someone. */
static void write_class_row(const Writing *writing, Class *lop) {
  static const char sql[] =
      "UPDATE main.enroll_class SET capacity = ?2, held = ?3, waiting = ?4, tickets = ?5, cancelled = ?6,"
      " enrolled = ?7, drift = CASE WHEN coalesce(drift = ?9, 1) THEN ?8 END, freed = 0, fresh = 0,"
      " bookmark = ?10, reserve_use = ?11, pool = ?12 WHERE lop = ?1";
  i64 drift = class_drift(lop);
  i64 followed =
      lop->stored.drift + lop->stored.enrolled - lop->enrolled + lop->stored.con_lai - lop->con_lai;
  bool checks = writing->draft->schema->user_triggers && lop->stored.has_drift;
  size_t reserves = lop->reserve_use ? (size_t)lop->section->reserve_count : 0;
  db_write_exactly(writing->db, 1, "enroll_class", sql,
                   PARAMS(as_text(class_code(lop)), as_integer(lop->capacity),
                          as_integer(lop->held), as_integer(lop->waiting), as_integer(lop->tickets),
                          as_integer(lop->cancelled),
                          drift ? as_integer(lop->enrolled) : as_text(NULL), as_integer(drift),
                          checks ? as_integer(followed) : as_text(NULL),
                          as_blob(lop->waiting ? &lop->bookmark : NULL, sizeof lop->bookmark),
                          as_blob(lop->reserve_use, (1 + reserves) * sizeof(i64)),
                          as_text(lop->pool ? map_key(&lop->pool->node) : NULL)));
  lop->stored.drift = drift;
  lop->stored.has_drift = true;
  lop->stored.bookmark = lop->bookmark;
}

/* After dangky, whose triggers leave marks in these rows that the draft has already acted on. */
static void write_ledger(const Writing *writing) {
  Draft *draft = writing->draft;
  for (Place *place = draft->changed_places; place; place = place->next_changed) {
    if (place->claim_changed) write_claim(draft, place);
  }
  for (Class *lop = draft->changed_classes; lop; lop = lop->next_changed) {
    if (lop->row_changed || !writing->silent) write_class_row(writing, lop);
  }
  pools_write(draft);
  log_write(draft);
}

static void mark_written(Draft *draft) {
  for (Place *place = draft->changed_places, *next; place; place = next) {
    next = place->next_changed;
    place->was_seated = place->seated;
    place->changed = place->claim_changed = false;
    place->next_changed = NULL;
  }
  for (Class *lop = draft->changed_classes, *next; lop; lop = next) {
    next = lop->next_changed;
    lop->stored.con_lai = lop->con_lai;
    lop->stored.enrolled = lop->enrolled;
    lop->changed = lop->row_changed = false;
    lop->next_changed = NULL;
  }
  *(draft->last_changed_place = &draft->changed_places) = NULL;
  *(draft->last_changed_class = &draft->changed_classes) = NULL;
}

void draft_write(Draft *draft) {
  Db *db = draft->db;
  /* The lock keeps the snapshot from here on, and an open cursor would slow every write. */
  db_done(db, draft->snapshot);
  draft->snapshot = NULL;
  if (db->rc || !draft_has_changes(draft)) return;

  Writing writing = {draft, db, draft->initialised && !draft->schema->user_triggers};
  int new_seats = 0;
  reserves_write(draft);
  for (const Place *place = draft->changed_places; place; place = place->next_changed) {
    new_seats += is_new_seat(place);
    if (!place->was_seated || place->seated) continue;
    writing.silent = false;
    delete_seat(&writing, place);
  }
  for (const Class *lop = draft->changed_classes; lop; lop = lop->next_changed) {
    if (lop->con_lai != lop->stored.con_lai) update_counter(&writing, lop);
  }
  insert_seats(&writing, new_seats);
  if (draft->schema->user_triggers) verify_writes(draft);
  if (draft->initialised) write_ledger(&writing);
  mark_written(draft);
}
