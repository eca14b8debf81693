/*
** Loading a class, and its tallies.
**
** Counting a roster at every call would be slow, and so would storing its size at every call. But
** con_lai, which we store anyway, already says it: enrolled = capacity - held - con_lai. The row in
** enroll_class records by how much that is off, as `drift`. Our own writes keep it true by moving
** con_lai with each seat; triggers follow the writes of other programs. So a class is in one of
** three states:
**
**   balanced   drift is 0, and the formula gives the enrolment. Taking a seat leaves the row alone.
**   counted    drift is not 0, because the class is over capacity or someone has withheld seats by
**              lowering con_lai. `enrolled` holds our last count, and each change writes the row.
**   in doubt   a trigger has seen a write that may not add up, such as a plain DELETE, and has
**              erased that count. The next call counts the roster.
**
** A plain DELETE also adds one to `freed`, and a raise of con_lai takes one off. What is left is
** owed to con_lai, which is how a deleted seat comes back while a withheld one does not.
*/
#include "store/class.h"

#include "store/place.h"
#include "store/pool.h"
#include "store/reserves.h"

/* Far more seats than there are, and far from overflow. */
#define STORED_COUNT_MAX 1000000000000000LL

#define LOOKUP_BASE_COLUMNS                                                                        \
  "SELECT l.{class_code}, l.{seats_left}, d.{enrollment_student} IS NOT NULL, l.{class_key}"
#define LOOKUP_BASE_TABLES                                                                              \
  " FROM (SELECT 1) LEFT JOIN main.{classes} l ON l.{class_code} = ?1"                                  \
  " LEFT JOIN main.{enrollments} d ON d.{enrollment_class} = +l.{class_code} COLLATE {class_collation}" \
  "  AND d.{enrollment_student} = ?2"

#define LOOKUP_LEDGER_COLUMNS                                                                      \
  LOOKUP_BASE_COLUMNS                                                                              \
  ", c.capacity, c.enrolled, c.held, c.waiting, c.tickets, c.bookmark, c.reserve_use,"             \
  " c.drift, c.freed, c.fresh, c.cancelled, c.pool"
#define LOOKUP_LEDGER_TABLES LOOKUP_BASE_TABLES " LEFT JOIN {tallies} c ON c.lop = l.{class_code}"

sqlite3_stmt *class_lookup(Ledger *ledger, const char *code, const char *student, bool opening) {
  static const char base[] = LOOKUP_BASE_COLUMNS LOOKUP_BASE_TABLES;
  static const char tallied[] = LOOKUP_LEDGER_COLUMNS LOOKUP_LEDGER_TABLES;
  static const char with_settings[] = LOOKUP_LEDGER_COLUMNS
      ", s.format, s.stamp, s.offer_seconds, s.rush, s.sync, "
      " CASE WHEN EXISTS(SELECT 1 FROM main.enroll_claim)"
      "  THEN EXISTS(SELECT 1 FROM main.enroll_claim WHERE sinh_vien = ?2) END" LOOKUP_LEDGER_TABLES
      " LEFT JOIN {state} s ON s.id = 1";
  const Param *params = PARAMS(as_text(code), as_text(student));
  return opening ? schema_open(&ledger->schema, base, with_settings, params)
                 : db_query(&ledger->db, ledger->schema.initialised ? tallied : base, params);
}

Class *class_named(Draft *draft, const char *code) {
  if (!code) return NULL;
  Class *lop = map_find(&draft->classes, code);
  if (lop) return lop;
  const Section *section = draft->has_sections ? catalog_section(draft->catalog, code) : NULL;
  lop = draft->db->rc ? NULL : map_add(&draft->classes, code, sizeof *lop);
  if (lop) lop->section = section;
  return lop;
}

static void mark_class_changed(Draft *draft, Class *lop) {
  if (lop->changed) return;
  lop->changed = true;
  *draft->last_changed_class = lop;
  draft->last_changed_class = &lop->next_changed;
}

void class_touch_row(Draft *draft, Class *lop) {
  if (!draft->initialised) return;
  lop->row_changed = true;
  mark_class_changed(draft, lop);
}

bool class_read_count(sqlite3_stmt *row, int column, i64 *count) {
  sqlite3_value *value = sqlite3_column_value(row, column);
  bool is_integer = sqlite3_value_type(value) == SQLITE_INTEGER;
  *count = is_integer ? sqlite3_value_int64(value) : 0;
  return is_integer && *count <= STORED_COUNT_MAX && *count >= -STORED_COUNT_MAX;
}

bool class_read_blob(Db *db, sqlite3_stmt *row, int column, void *into, size_t size) {
  sqlite3_value *value = sqlite3_column_value(row, column);
  if (sqlite3_value_type(value) != SQLITE_BLOB || sqlite3_value_bytes(value) != (int)size) {
    return false;
  }
  const void *bytes = sqlite3_value_blob(value);
  if (bytes) {
    memcpy(into, bytes, size);
  } else {
    db_fail_memory(db);
  }
  return bytes != NULL;
}

i64 class_count_roster(Db *db, const char *code) {
  return db_integer(
      db,
      "SELECT count(*) FROM main.{enrollments} WHERE {enrollment_class} = ?1 COLLATE {class_collation}",
      PARAMS(as_text(code)));
}

void class_count_if_unrecorded(Draft *draft, Class *lop) {
  if (draft->initialised) return;
  lop->enrolled = class_count_roster(draft->db, class_code(lop));
  lop->capacity = lop->con_lai + lop->enrolled;
}

static void read_enrolment(Draft *draft, Class *lop, sqlite3_stmt *row, bool fresh) {
  i64 drift = 0, freed = 0, counted = 0;
  bool has_drift = lop->stored.has_drift = class_read_count(row, LOOKUP_DRIFT, &drift);
  bool owes_nothing = class_read_count(row, LOOKUP_FREED, &freed) && !freed;
  lop->stored.drift = drift;
  lop->enrolled = class_drift(lop) - drift;
  bool confirmed =
      !drift || (class_read_count(row, LOOKUP_ENROLLED, &counted) && counted == lop->enrolled);
  if (has_drift && owes_nothing && confirmed && !fresh && lop->enrolled >= 0) return;

  lop->enrolled = class_count_roster(draft->db, class_code(lop));
  freed = larger(0, freed);
  /* Seats that were in dangky before the class was in lop are part of its capacity. */
  if (fresh) lop->capacity += larger(0, (has_drift ? drift : freed) - class_drift(lop));
  lop->con_lai = larger(lop->con_lai, smaller(lop->con_lai + freed, class_room(lop)));
  lop->freed_seat = lop->con_lai > lop->stored.con_lai;
  if (!draft->schema->outdated) class_touch_row(draft, lop);
}

static void read_tallies(Draft *draft, Class *lop, sqlite3_stmt *row) {
  /* It was added while our triggers were gone. */
  bool unrecorded =
      draft->schema->outdated && sqlite3_column_type(row, LOOKUP_CAPACITY) == SQLITE_NULL;
  if (!unrecorded && (!class_read_count(row, LOOKUP_CAPACITY, &lop->capacity) ||
                      !class_read_count(row, LOOKUP_HELD, &lop->held) ||
                      !class_read_count(row, LOOKUP_WAITING, &lop->waiting) ||
                      !class_read_count(row, LOOKUP_TICKETS, &lop->tickets))) {
    db_fail(draft->db, SQLITE_MISMATCH,
            "the row of class %Q in enroll_class is missing or damaged; run enroll_repair()",
            class_code(lop));
  }
  lop->cancelled = sqlite3_column_int(row, LOOKUP_CANCELLED);
  lop->stored.has_reserve_use = sqlite3_column_type(row, LOOKUP_RESERVE_USE) != SQLITE_NULL;
  if (class_read_blob(draft->db, row, LOOKUP_BOOKMARK, &lop->bookmark, sizeof lop->bookmark)) {
    lop->stored.bookmark = lop->bookmark;
  }
  read_enrolment(draft, lop, row, unrecorded || sqlite3_column_int(row, LOOKUP_FRESH));
  lop->stored.enrolled = lop->enrolled;
}

Class *class_from_lookup(Draft *draft, sqlite3_stmt *row, Student *student) {
  Db *db = draft->db;
  Class *lop = class_named(draft, db_text(db, row, LOOKUP_CODE));
  if (!lop || lop->loaded) return lop;
  if (!class_read_count(row, LOOKUP_CON_LAI, &lop->con_lai)) {
    Shown shown;
    db_fail(db, SQLITE_MISMATCH, "%s of class %Q is %s, not an integer count of seats; %s",
            schema_name(draft->schema, ROLE_SEATS_LEFT), class_code(lop),
            value_show(db, sqlite3_column_value(row, LOOKUP_CON_LAI), &shown),
            draft->initialised ? "run enroll_repair()" : "correct it, in an INTEGER column");
  }
  lop->stored.con_lai = lop->capacity = lop->con_lai;
  if (draft->schema->class_rowids) lop->rowid = sqlite3_column_int64(row, LOOKUP_KEY);
  if (draft->initialised) read_tallies(draft, lop, row);
  place_learn_seat(place_make(draft, lop, student), sqlite3_column_int(row, LOOKUP_SEATED));
  lop->loaded = true;
  if (lop->section && lop->section->reserves) reserves_load(draft, lop, row);
  if (lop->section && lop->section->pool) pool_join(draft, lop, db_text(db, row, LOOKUP_POOL));
  return db->rc ? NULL : lop;
}

Class *class_find(Draft *draft, const char *code, Student *student) {
  Class *lop = map_find(&draft->classes, code);
  if (lop && lop->loaded) return lop;
  sqlite3_stmt *row =
      class_lookup(draft->ledger, code, student ? student_id(student) : NULL, false);
  lop = row ? class_from_lookup(draft, row, student) : NULL;
  db_done(draft->db, row);
  return lop;
}

Class *class_require(Draft *draft, const char *code) {
  Class *lop = class_find(draft, code, NULL);
  if (lop) {
    class_count_if_unrecorded(draft, lop);
  } else {
    db_fail(draft->db, SQLITE_ERROR, "there is no class %Q in %s", code,
            schema_name(draft->schema, ROLE_CLASSES));
  }
  return lop;
}

bool class_load(Draft *draft, Class *lop) {
  if (!lop->loaded && !class_find(draft, class_code(lop), NULL)) {
    db_fail(draft->db, SQLITE_MISMATCH, "class %Q is not stored as text in %s.%s; correct it",
            class_code(lop), schema_name(draft->schema, ROLE_CLASSES),
            schema_name(draft->schema, ROLE_CLASS_CODE));
  }
  return !draft->db->rc;
}

/* con_lai moves with the room, so a hand edit that lowered it stands until enroll_repair(). */
void class_adjust(Draft *draft, Class *lop, i64 capacity, i64 enrolled, i64 held) {
  i64 room_before = class_room(lop);
  lop->capacity += capacity;
  lop->enrolled += enrolled;
  lop->held += held;
  i64 room = class_room(lop);
  lop->con_lai = larger(0, smaller(lop->con_lai + room - room_before, room));
  lop->freed_seat |= room > room_before;
  if (lop->pool) pool_adjust(lop->pool, enrolled + held);
  mark_class_changed(draft, lop);
  bool stays_balanced = !lop->stored.drift && !class_drift(lop);
  if (capacity || held || !stays_balanced || lop->reserve_use || lop->stored.has_reserve_use) {
    class_touch_row(draft, lop);
  }
}

i64 class_open_seats(const Class *lop) {
  return lop->pool ? smaller(class_free_seats(lop), pool_free_seats(lop->pool))
                   : class_free_seats(lop);
}
