/* What a DBA does to one class: adding, resizing, renaming, removing and cancelling it. */
#include "admin/capacity.h"

#include "engine/locking.h"
#include "engine/settle.h"
#include "engine/waitlist.h"
#include "store/claims.h"
#include "store/class_rows.h"
#include "store/log.h"

typedef struct ClassEdit {
  const char *code, *new_code;
  i64 capacity;
  IfExists if_exists;
  i64 affected;
} ClassEdit;

void capacity_set(Draft *draft, Class *lop, i64 capacity, bool cancelled) {
  if (capacity == lop->capacity && cancelled == lop->cancelled) return;
  log_event(draft, EVENT_CAPACITY, lop, NULL,
            arena_printf(&draft->arena, "%lld -> %lld%s", lop->capacity, capacity,
                         cancelled ? ", cancelled" : ""));
  class_adjust(draft, lop, capacity - lop->capacity, 0, 0);
  lop->cancelled = cancelled;
  class_touch_row(draft, lop);
}

static void resize_class(Draft *draft, void *argument) {
  const ClassEdit *edit = argument;
  Class *lop = class_require(draft, edit->code);
  if (!lop) return;
  if (edit->capacity < lop->enrolled && !draft->initialised) {
    db_fail(draft->db, SQLITE_ERROR,
            "class %Q has %lld enrolled; a capacity below that needs the enroll_* tables, so run "
            "SELECT enroll_init() first",
            class_code(lop), lop->enrolled);
  }
  settle_later(draft, lop);
  settle_now(draft);
  capacity_set(draft, lop, edit->capacity, false);
  settle_later(draft, lop);
}

static void add_class(Draft *draft, void *argument) {
  const ClassEdit *edit = argument;
  if (class_find(draft, edit->code, NULL)) {
    if (edit->if_exists == IF_EXISTS_RESIZE) resize_class(draft, argument);
    if (edit->if_exists != IF_EXISTS_FAIL) return;
    db_fail(draft->db, SQLITE_CONSTRAINT_PRIMARYKEY,
            "class %Q already exists; use UPDATE or INSERT OR REPLACE to set its capacity",
            edit->code);
  }
  class_row_insert(draft, edit->code, edit->capacity);
  if (!draft->initialised) return;
  /* The new class has changed the stamp. */
  draft_restart(draft, edit->code, NULL);
  Class *lop = class_require(draft, edit->code);
  if (!lop) return;
  class_adjust(draft, lop, edit->capacity - lop->capacity, 0, 0);
  log_event(draft, EVENT_CAPACITY, lop, NULL,
            arena_printf(&draft->arena, "none -> %lld", edit->capacity));
  settle_later(draft, lop);
}

static void rename_class(Draft *draft, void *argument) {
  const ClassEdit *edit = argument;
  Class *lop = class_require(draft, edit->code),
        *namesake = class_find(draft, edit->new_code, NULL);
  if (!lop) return;
  if (namesake != lop && (namesake || class_count_roster(draft->db, edit->new_code))) {
    db_fail(draft->db, SQLITE_CONSTRAINT_PRIMARYKEY, "class %Q already %s", edit->new_code,
            namesake ? "exists; enroll_merge() moves students into it"
                     : "has seats, though it does not exist; see enroll_check()");
  }
  draft_write(draft);
  class_row_rename(draft, edit->code, edit->new_code);
  draft_restart(draft, edit->new_code, NULL);
  lop = class_require(draft, edit->new_code);
  if (lop)
    log_event(draft, EVENT_RENAMED, lop, NULL,
              arena_printf(&draft->arena, "%s -> %s", edit->code, class_code(lop)));
}

static void remove_class(Draft *draft, void *argument) {
  const ClassEdit *edit = argument;
  Class *lop = class_require(draft, edit->code);
  if (!lop) return;
  settle_expiries(draft, lop);
  if (lop->enrolled || lop->held || lop->waiting) {
    db_fail(draft->db, SQLITE_CONSTRAINT,
            "class %Q has %lld enrolled, %lld holding and %lld waiting; run enroll_cancel() first",
            class_code(lop), lop->enrolled, lop->held, lop->waiting);
  }
  log_event(draft, EVENT_REMOVED, lop, NULL, NULL);
  draft_restart(draft, NULL, NULL);
  class_row_delete(draft, edit->code);
}

/* Nobody is promoted first: that could move a waiter out of a class that is going ahead. */
static void cancel_class(Draft *draft, void *argument) {
  ClassEdit *edit = argument;
  Class *lop = class_require(draft, edit->code);
  edit->affected = 0;
  /* The statement may go on to cancel the very class that a waiter would be moved into. */
  draft->defers_promotion = draft->ledger->promoted.noting;
  if (!lop) return;
  settle_expiries(draft, lop);
  student_load_roster(draft, lop, INT64_MAX);
  claims_load_all(draft, lop);
  class_rows_delete_roster(draft, lop);
  for (Student *student = map_first(&draft->students); student; student = map_next(student)) {
    Place *place = place_find(draft, lop, student);
    if (!place || !(place->seated || place->expires_at || place->ticket)) continue;
    place_log(draft, place, EVENT_CANCELLED,
              place->seated       ? "seat"
              : place->expires_at ? "hold"
                                  : "wait");
    place_clear(draft, place);
    place->was_seated = false;
    waitlist_reconsider(draft, student);
    edit->affected++;
  }
  edit->affected += lop->enrolled;
  class_adjust(draft, lop, 0, -lop->enrolled, 0);
  capacity_set(draft, lop, 0, true);
  settle_later(draft, lop);
}

void admin_add_class(Ledger *ledger, const char *code, i64 capacity, IfExists if_exists) {
  engine_transact(ledger, add_class,
                  &(ClassEdit){.code = code, .capacity = capacity, .if_exists = if_exists});
}

void admin_rename_class(Ledger *ledger, const char *code, const char *new_code) {
  engine_transact(ledger, rename_class, &(ClassEdit){.code = code, .new_code = new_code});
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
