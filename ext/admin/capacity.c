/* What a DBA does to classes: adding, resizing, removing and cancelling them. */
#include "admin/capacity.h"

#include "engine/locking.h"
#include "engine/settle.h"
#include "engine/waitlist.h"

typedef struct ClassEdit {
  const char *code;
  i64 capacity;
  IfExists if_exists;
  i64 affected;
} ClassEdit;

static Class *require_class(Draft *draft, const char *code) {
  Class *lop = class_find(draft, code, NULL);
  if (!lop) db_fail(draft->db, SQLITE_ERROR, "there is no class %Q in lop", code);
  return lop;
}

static void set_capacity(Draft *draft, Class *lop, i64 capacity) {
  if (capacity == lop->capacity) return;
  class_adjust(draft, lop, capacity - lop->capacity, 0, 0);
  draft_log(draft, "capacity", lop, NULL, NULL);
}

static void resize_class(Draft *draft, void *argument) {
  const ClassEdit *edit = argument;
  Class *lop = require_class(draft, edit->code);
  if (!lop) return;
  class_count_if_unrecorded(draft, lop);
  if (edit->capacity < lop->enrolled && !draft->initialised) {
    db_fail(draft->db, SQLITE_ERROR,
            "class %Q has %lld enrolled; a capacity below that needs the enroll_* tables, so run "
            "SELECT enroll_init() first",
            class_code(lop), lop->enrolled);
  }
  settle_later(draft, lop);
  settle_now(draft);
  set_capacity(draft, lop, edit->capacity);
  settle_later(draft, lop);
}

static void add_class(Draft *draft, void *argument) {
  const ClassEdit *edit = argument;
  Db *db = draft->db;
  if (class_find(draft, edit->code, NULL)) {
    if (edit->if_exists == IF_EXISTS_RESIZE) resize_class(draft, argument);
    if (edit->if_exists != IF_EXISTS_FAIL) return;
    db_fail(db, SQLITE_CONSTRAINT_PRIMARYKEY,
            "class %Q already exists; use UPDATE or INSERT OR REPLACE to set its capacity",
            edit->code);
  }
  /* Seats left behind by an earlier class of this code count against the new one. */
  i64 con_lai = larger(0, edit->capacity - class_count_roster(db, edit->code));
  db_write_exactly(db, 1, "lop", "INSERT {or_fail} INTO main.lop(ma, con_lai) VALUES(?1, ?2)",
                   PARAMS(as_text(edit->code), as_integer(con_lai)));
  Class *lop = draft->initialised ? require_class(draft, edit->code) : NULL;
  if (!lop) return;
  class_adjust(draft, lop, edit->capacity - lop->capacity, 0, 0);
  draft_log(draft, "capacity", lop, NULL, NULL);
  settle_later(draft, lop);
}

static void remove_class(Draft *draft, void *argument) {
  const ClassEdit *edit = argument;
  Class *lop = require_class(draft, edit->code);
  if (!lop) return;
  class_count_if_unrecorded(draft, lop);
  settle_expiries(draft, lop);
  if (lop->enrolled || lop->held || lop->waiting) {
    db_fail(draft->db, SQLITE_CONSTRAINT,
            "class %Q has %lld enrolled, %lld holding and %lld waiting; run enroll_cancel() first",
            class_code(lop), lop->enrolled, lop->held, lop->waiting);
  }
  draft_log(draft, "removed", lop, NULL, NULL);
  draft_restart(draft, NULL, NULL);
  db_write_exactly(draft->db, 1, "lop", "DELETE FROM main.lop WHERE ma = ?1",
                   PARAMS(as_text(edit->code)));
}

static void load_claimants(Draft *draft, const Class *lop) {
  static const char sql[] =
      "SELECT sinh_vien FROM main.enroll_claim WHERE lop = ?1 AND expires_at IS NOT NULL UNION ALL"
      " SELECT sinh_vien FROM main.enroll_claim WHERE lop = ?1 AND ticket IS NOT NULL";
  if (!draft->has_claims) return;
  Db *db = draft->db;
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(class_code(lop)))); row;
       row = db_next(db, row)) {
    student_find(draft, db_text(db, row, 0));
  }
}

/* Nobody is promoted first: that could move a waiter out of a class that is going ahead. */
static void cancel_class(Draft *draft, void *argument) {
  ClassEdit *edit = argument;
  Class *lop = require_class(draft, edit->code);
  if (!lop) return;
  class_count_if_unrecorded(draft, lop);
  settle_expiries(draft, lop);
  student_load_roster(draft, lop, INT64_MAX);
  load_claimants(draft, lop);
  /* At once, so that rows which no id could name go too. */
  db_write_exactly(draft->db, (int)lop->enrolled, "dangky",
                   "DELETE FROM main.dangky WHERE lop = ?1 COLLATE {class_collation}",
                   PARAMS(as_text(class_code(lop))));
  for (Student *student = map_first(&draft->students); student; student = map_next(student)) {
    Place *place = place_find(draft, lop, student);
    if (!place || !(place->seated || place->expires_at || place->ticket)) continue;
    place_log(draft, place, "cancelled", NULL);
    place_clear(draft, place);
    place->was_seated = false;
    waitlist_reconsider(draft, student);
    edit->affected++;
  }
  edit->affected += lop->enrolled;
  class_adjust(draft, lop, 0, -lop->enrolled, 0);
  set_capacity(draft, lop, 0);
}

void admin_add_class(Ledger *ledger, const char *code, i64 capacity, IfExists if_exists) {
  engine_transact(ledger, add_class, &(ClassEdit){code, capacity, if_exists, 0});
}

void admin_resize_class(Ledger *ledger, const char *code, i64 capacity) {
  engine_transact(ledger, resize_class, &(ClassEdit){.code = code, .capacity = capacity});
}

void admin_remove_class(Ledger *ledger, const char *code) {
  engine_transact(ledger, remove_class, &(ClassEdit){.code = code});
}

i64 admin_cancel_class(Ledger *ledger, const char *code) {
  ClassEdit edit = {.code = code};
  engine_transact(ledger, cancel_class, &edit);
  return edit.affected;
}
