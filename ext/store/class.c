/* Classes in a draft: loading them, and their arithmetic. */
#include "store/class.h"

#include "store/place.h"

/* Far more seats than there are, and far from overflow. */
#define STORED_COUNT_MAX 1000000000000000LL

enum {
  LOOKUP_CODE,
  LOOKUP_CON_LAI,
  LOOKUP_SEATED,
  LOOKUP_KEY,
  LOOKUP_CAPACITY,
  LOOKUP_ENROLLED,
  LOOKUP_HELD,
  LOOKUP_WAITING,
  LOOKUP_TICKETS,
  LOOKUP_BOOKMARK,
  LOOKUP_RESERVE_USE
};

#define LOOKUP_BASE_COLUMNS "SELECT l.ma, l.con_lai, d.sinh_vien IS NOT NULL, l.{class_key}"
#define LOOKUP_BASE_TABLES                                                                         \
  " FROM (SELECT 1) LEFT JOIN main.lop l ON l.ma = ?1"                                             \
  " LEFT JOIN main.dangky d ON d.lop = +l.ma COLLATE {class_collation} AND d.sinh_vien = ?2"

#define LOOKUP_LEDGER_COLUMNS                                                                      \
  LOOKUP_BASE_COLUMNS                                                                              \
  ", c.capacity, c.enrolled, c.held, c.waiting, c.tickets, c.bookmark, c.reserve_use"
#define LOOKUP_LEDGER_TABLES LOOKUP_BASE_TABLES " LEFT JOIN main.enroll_class c ON c.lop = l.ma"

sqlite3_stmt *class_lookup(Ledger *ledger, const char *code, const char *student, bool opening) {
  static const char base[] = LOOKUP_BASE_COLUMNS LOOKUP_BASE_TABLES;
  static const char tallied[] = LOOKUP_LEDGER_COLUMNS LOOKUP_LEDGER_TABLES;
  static const char with_settings[] = LOOKUP_LEDGER_COLUMNS
      ", s.format, s.stamp, s.offer_seconds, s.rush, EXISTS(SELECT 1 FROM main.enroll_claim)" LOOKUP_LEDGER_TABLES
      " LEFT JOIN main.enroll_state s ON s.id = 1";
  const Param *params = PARAMS(as_text(code), as_text(student));
  return opening ? schema_open(&ledger->schema, base, with_settings, params)
                 : db_query(&ledger->db, ledger->schema.initialised ? tallied : base, params);
}

Class *class_named(Draft *draft, const char *code) {
  if (!code) return NULL;
  Class *lop = map_find(&draft->classes, code);
  if (lop) return lop;
  const Section *section = draft->catalog ? catalog_section(draft->catalog, code) : NULL;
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

static bool read_blob(Db *db, sqlite3_stmt *row, int column, void *into, size_t size) {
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
  return db_integer(db, "SELECT count(*) FROM main.dangky WHERE lop = ?1 COLLATE {class_collation}",
                    PARAMS(as_text(code)));
}

void class_count_if_unrecorded(Draft *draft, Class *lop) {
  if (draft->initialised) return;
  lop->enrolled = class_count_roster(draft->db, class_code(lop));
  lop->capacity = lop->con_lai + lop->enrolled;
}

static void read_tallies(Draft *draft, Class *lop, sqlite3_stmt *row) {
  if (!class_read_count(row, LOOKUP_CAPACITY, &lop->capacity) ||
      !class_read_count(row, LOOKUP_HELD, &lop->held) ||
      !class_read_count(row, LOOKUP_WAITING, &lop->waiting) ||
      !class_read_count(row, LOOKUP_TICKETS, &lop->tickets)) {
    db_fail(draft->db, SQLITE_MISMATCH,
            "the row of class %Q in enroll_class is missing or damaged; run enroll_repair()",
            class_code(lop));
  }
  read_blob(draft->db, row, LOOKUP_BOOKMARK, &lop->bookmark, sizeof lop->bookmark);

  /* Only a hand edit leaves the tally in doubt. */
  bool tallied = class_read_count(row, LOOKUP_ENROLLED, &lop->enrolled);
  if (tallied && lop->con_lai == class_room(lop)) return;
  i64 counted = class_count_roster(draft->db, class_code(lop));
  if (!tallied || counted != lop->enrolled) class_touch_row(draft, lop);
  lop->enrolled = counted;
}

static void read_reserve_use(Draft *draft, Class *lop, sqlite3_stmt *row) {
  static const char count_sql[] =
      "SELECT count(*) FROM ("
      "  SELECT sinh_vien FROM main.dangky WHERE lop = ?1 COLLATE {class_collation} UNION ALL"
      "  SELECT sinh_vien FROM main.enroll_claim WHERE lop = ?1 AND expires_at IS NOT NULL) t"
      " CROSS JOIN main.enroll_student s ON s.sinh_vien = t.sinh_vien WHERE s.cohort = ?2";
  const Reserve *reserve = lop->section->reserves;
  while (reserve && draft->now >= reserve->until) reserve = reserve->next;
  if (!reserve) return;

  size_t size = (1U + (size_t)lop->section->reserve_count) * sizeof(i64);
  i64 *use = lop->reserve_use = arena_alloc(&draft->arena, size);
  if (!use || (read_blob(draft->db, row, LOOKUP_RESERVE_USE, use, size) && *use == draft->stamp)) {
    return;
  }
  *use = draft->stamp;
  for (reserve = lop->section->reserves; reserve; reserve = reserve->next) {
    *++use = db_integer(draft->db, count_sql,
                        PARAMS(as_text(class_code(lop)), as_text(reserve->cohort)));
  }
  class_touch_row(draft, lop);
}

Class *class_from_lookup(Draft *draft, sqlite3_stmt *row, Student *student) {
  Db *db = draft->db;
  Class *lop = class_named(draft, db_text(db, row, LOOKUP_CODE));
  if (!lop || lop->loaded) return lop;
  if (!class_read_count(row, LOOKUP_CON_LAI, &lop->con_lai)) {
    Shown shown;
    db_fail(db, SQLITE_MISMATCH, "con_lai of class %Q is %s, not an integer count of seats; %s",
            class_code(lop), value_show(db, sqlite3_column_value(row, LOOKUP_CON_LAI), &shown),
            draft->initialised ? "run enroll_repair()" : "correct it, in an INTEGER column");
  }
  lop->stored_con_lai = lop->capacity = lop->con_lai;
  if (draft->schema->class_rowids) lop->rowid = sqlite3_column_int64(row, LOOKUP_KEY);
  if (draft->initialised) read_tallies(draft, lop, row);
  if (lop->section) read_reserve_use(draft, lop, row);
  place_learn_seat(place_make(draft, lop, student), sqlite3_column_int(row, LOOKUP_SEATED));
  lop->loaded = true;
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

bool class_load(Draft *draft, Class *lop) {
  if (!lop->loaded && !class_find(draft, class_code(lop), NULL)) {
    db_fail(draft->db, SQLITE_MISMATCH, "class %Q is not stored as text in lop.ma; correct it",
            class_code(lop));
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
  mark_class_changed(draft, lop);
  /* The triggers keep `enrolled`, except over capacity, and they erase reserve_use. */
  if (capacity || held || lop->reserve_use || lop->enrolled + lop->held > lop->capacity) {
    class_touch_row(draft, lop);
  }
}
