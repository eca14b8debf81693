/* All the rows are read at once, so a statement does not come upon the seats that it gives out. */
#include "store/roster.h"

#include "store/class.h"

#define SEATS_OF_OTHERS                                                                            \
  "SELECT {enrollment_class}, {enrollment_student} FROM main.{enrollments}"                        \
  " WHERE (?3 IS NULL OR {enrollment_student} IS NOT ?3)"
#define OF_CLASS " AND {enrollment_class} = ?1 COLLATE {class_collation}"
#define OF_STUDENT " AND {enrollment_student} = ?2"

static RosterRow **append_seat(Arena *arena, RosterRow **last, const char *code,
                               const char *student) {
  RosterRow *row = ARENA_NEW(arena, RosterRow, 1);
  if (!row) return last;
  *row = (RosterRow){NULL, arena_copy(arena, code), arena_copy(arena, student)};
  *last = row;
  return &row->next;
}

const RosterRow *roster_read(Ledger *ledger, Arena *arena, sqlite3_value *code,
                             sqlite3_value *student) {
  const char *sql = code
                        ? (student ? SEATS_OF_OTHERS OF_CLASS OF_STUDENT : SEATS_OF_OTHERS OF_CLASS)
                        : (student ? SEATS_OF_OTHERS OF_STUDENT : SEATS_OF_OTHERS);
  const Change *change = ledger->judging && ledger->judging->asked ? ledger->judging : NULL;
  Db *db = &ledger->db;
  RosterRow *rows = NULL, **last = &rows;
  ledger_refresh_schema(ledger);
  const Param *params =
      PARAMS(code ? as_value(code) : as_text(NULL), student ? as_value(student) : as_text(NULL),
             as_text(change ? change->student : NULL));
  for (sqlite3_stmt *row = db_query(db, sql, params); row; row = db_next(db, row)) {
    last = append_seat(arena, last, db_text(db, row, 0), db_text(db, row, 1));
  }
  for (int i = 0; change && i < change->count; i++) {
    const Entry *entry = &change->entries[i];
    if (entry->at[entry == change->asked ? BEFORE : AFTER] == SEATED)
      last = append_seat(arena, last, entry->code, change->student);
  }
  return rows;
}
