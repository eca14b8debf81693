/* Most classes are read straight from their row. One that may need settling needs a draft. */
#include "engine/seat_counts.h"
#include "store/draft.h"

#include "store/schema.h"

#define ALL_COUNTS ((1U << COUNT_KINDS) - 1)

enum { CENSUS_CODE, CENSUS_CON_LAI };
enum { TALLY_CODE, TALLY_ROOM, TALLY_CAPACITY, TALLY_ENROLLED, TALLY_WAITING };

void census_end(Census *census) {
  /* A failure was reported by the step that met it. */
  sqlite3_reset(census->row);
  sqlite3_reset(census->tally);
  census->row = census->tally = NULL;
}

void census_start(Census *census, sqlite3_value *code) {
  const char *sql = code ? "SELECT ma, con_lai FROM main.lop WHERE ma = ?1"
                         : "SELECT ma, con_lai FROM main.lop WHERE ma IS NOT NULL ORDER BY ma";
  const Param *params = code ? PARAMS(as_value(code)) : NULL;
  Db *db = &census->ledger->db;
  census_end(census);
  census->known = 0;
  if (!cache_has(db, sql) || !schema_query_if_unchanged(db, sql, params, &census->row)) {
    Draft draft;
    draft_open(&draft, census->ledger, NULL, NULL);
    census->row = db_query(db, sql, params);
    draft_close(&draft);
  }
  census->initialised = db->schema.initialised;
}

void census_next(Census *census) {
  census->known = 0;
  census->row = db_next(&census->ledger->db, census->row);
}

sqlite3_value *census_code(const Census *census) {
  return sqlite3_column_value(census->row, CENSUS_CODE);
}

/* Settles the class in memory, to leave out the seats that waiters are due. */
static void count_in_draft(Census *census) {
  const char *code = db_text(&census->ledger->db, census->row, CENSUS_CODE);
  i64 *counts = census->counts;
  Draft draft;
  draft_open(&draft, census->ledger, code, NULL);
  Class *lop = class_named(&draft, code);
  if (lop && class_load(&draft, lop)) {
    class_count_if_unrecorded(&draft, lop);
    settle_expiries(&draft, lop);
    counts[COUNT_CAPACITY] = lop->capacity;
    counts[COUNT_ENROLLED] = lop->enrolled;
    counts[COUNT_HELD] = lop->held;
    counts[COUNT_WAITING] = lop->waiting;
    settle_later(&draft, lop);
    settle_now(&draft);
    counts[COUNT_REMAINING] = class_free_seats(lop);
  }
  draft_close(&draft);
  census->known = ALL_COUNTS;
}

static bool tally_is_of(Census *census, const char *code) {
  const char *own = census->tally ? db_text(&census->ledger->db, census->tally, TALLY_CODE) : NULL;
  return own && strcmp(own, code) == 0;
}

/* Both tables are in order of code, so in a scan a class's tally is the next one: no join. */
static bool find_tally(Census *census, const char *code) {
  static const char sql[] =
      "SELECT lop, CASE WHEN held <> 0 THEN NULL WHEN enrolled >= capacity THEN 0"
      "  WHEN waiting = 0 THEN capacity - enrolled END, capacity, enrolled, waiting"
      " FROM main.enroll_class WHERE lop >= ?1"
      "  AND coalesce(?2, (SELECT format FROM main.enroll_state)) = ?3 ORDER BY lop";
  Db *db = &census->ledger->db;
  if (census->tally) census->tally = db_next(db, census->tally);
  if (tally_is_of(census, code)) return true;
  db_done(db, census->tally);
  census->tally = db_query(
      db, sql,
      PARAMS(as_value(census_code(census)), as_nonzero(census->format), as_integer(LEDGER_FORMAT)));
  if (census->tally) census->format = LEDGER_FORMAT;
  return tally_is_of(census, code);
}

/* Whether con_lai can be taken at its word: nothing is due, and nobody has edited it. */
static bool con_lai_is_remaining(Census *census) {
  i64 *con_lai = &census->counts[COUNT_REMAINING], room = 0;
  if (!class_read_count(census->row, CENSUS_CON_LAI, con_lai) || *con_lai < 0) return false;
  if (!census->initialised) return true;
  const char *code = db_text(&census->ledger->db, census->row, CENSUS_CODE);
  return code && find_tally(census, code) && class_read_count(census->tally, TALLY_ROOM, &room) &&
         room == *con_lai;
}

static i64 count_from_row(Census *census, Count count) {
  static const int columns[] = {[COUNT_CAPACITY] = TALLY_CAPACITY,
                                [COUNT_ENROLLED] = TALLY_ENROLLED,
                                [COUNT_WAITING] = TALLY_WAITING};
  Db *db = &census->ledger->db;
  if (count == COUNT_HELD) return 0;
  if (census->initialised) return sqlite3_column_int64(census->tally, columns[count]);
  if (count == COUNT_ENROLLED) return class_count_roster(db, db_text(db, census->row, CENSUS_CODE));
  return count == COUNT_WAITING
             ? 0
             : census->counts[COUNT_REMAINING] + census_count(census, COUNT_ENROLLED);
}

i64 census_count(Census *census, Count count) {
  if (!census->known) {
    census->known = 1U << COUNT_REMAINING;
    if (!con_lai_is_remaining(census)) count_in_draft(census);
  }
  if (!(census->known >> count & 1)) census->counts[count] = count_from_row(census, count);
  census->known |= 1U << count;
  return census->counts[count];
}
