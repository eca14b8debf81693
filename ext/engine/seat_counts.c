/* Most classes are read straight from their row. One that may need settling needs a draft. */
#include "engine/seat_counts.h"

#include "engine/settle.h"

#define ALL_COUNTS ((1U << COUNT_KINDS) - 1)

enum { CENSUS_CODE, CENSUS_CON_LAI };
enum { TALLY_CODE, TALLY_ROOM, TALLY_CAPACITY, TALLY_ENROLLED, TALLY_WAITING };

void seat_counts_end(SeatCounts *scan) {
  /* A failure was reported by the step that met it. */
  sqlite3_reset(scan->row);
  sqlite3_reset(scan->tally);
  scan->row = scan->tally = NULL;
}

void seat_counts_start(SeatCounts *scan, sqlite3_value *code) {
  const char *sql = code ? "SELECT ma, con_lai FROM main.lop WHERE ma = ?1"
                         : "SELECT ma, con_lai FROM main.lop WHERE ma IS NOT NULL ORDER BY ma";
  const Param *params = code ? PARAMS(as_value(code)) : NULL;
  Db *db = &scan->ledger->db;
  seat_counts_end(scan);
  scan->known = 0;
  if (!cache_has(db, sql) ||
      !schema_query_if_unchanged(&scan->ledger->schema, sql, params, &scan->row)) {
    Draft draft;
    draft_open(&draft, scan->ledger, NULL, NULL);
    scan->row = db_query(db, sql, params);
    draft_close(&draft);
  }
  scan->initialised = scan->ledger->schema.initialised;
}

void seat_counts_next(SeatCounts *scan) {
  scan->known = 0;
  scan->row = db_next(&scan->ledger->db, scan->row);
}

sqlite3_value *seat_counts_code(const SeatCounts *scan) {
  return sqlite3_column_value(scan->row, CENSUS_CODE);
}

/* Settles the class in memory, to leave out the seats that waiters are due. */
static void count_in_draft(SeatCounts *scan) {
  const char *code = db_text(&scan->ledger->db, scan->row, CENSUS_CODE);
  i64 *counts = scan->counts;
  Draft draft;
  draft_open(&draft, scan->ledger, code, NULL);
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
  scan->known = ALL_COUNTS;
}

static bool tally_is_of(SeatCounts *scan, const char *code) {
  const char *own = scan->tally ? db_text(&scan->ledger->db, scan->tally, TALLY_CODE) : NULL;
  return own && strcmp(own, code) == 0;
}

/* Both tables are in order of code, so in a scan a class's tally is the next one: no join. */
static bool find_tally(SeatCounts *scan, const char *code) {
  static const char sql[] =
      "SELECT lop, CASE WHEN held <> 0 THEN NULL WHEN enrolled >= capacity THEN 0"
      "  WHEN waiting = 0 THEN capacity - enrolled END, capacity, enrolled, waiting"
      " FROM main.enroll_class WHERE lop >= ?1"
      "  AND coalesce(?2, (SELECT format FROM main.enroll_state)) = ?3 ORDER BY lop";
  Db *db = &scan->ledger->db;
  if (scan->tally) scan->tally = db_next(db, scan->tally);
  if (tally_is_of(scan, code)) return true;
  db_done(db, scan->tally);
  scan->tally = db_query(db, sql,
                         PARAMS(as_value(seat_counts_code(scan)), as_nonzero(scan->format),
                                as_integer(LEDGER_FORMAT)));
  if (scan->tally) scan->format = LEDGER_FORMAT;
  return tally_is_of(scan, code);
}

/* Whether con_lai can be taken at its word: nothing is due, and nobody has edited it. */
static bool con_lai_is_remaining(SeatCounts *scan) {
  i64 *con_lai = &scan->counts[COUNT_REMAINING], room = 0;
  if (!class_read_count(scan->row, CENSUS_CON_LAI, con_lai) || *con_lai < 0) return false;
  if (!scan->initialised) return true;
  const char *code = db_text(&scan->ledger->db, scan->row, CENSUS_CODE);
  return code && find_tally(scan, code) && class_read_count(scan->tally, TALLY_ROOM, &room) &&
         room == *con_lai;
}

static i64 count_from_row(SeatCounts *scan, Count count) {
  static const int columns[] = {[COUNT_CAPACITY] = TALLY_CAPACITY,
                                [COUNT_ENROLLED] = TALLY_ENROLLED,
                                [COUNT_WAITING] = TALLY_WAITING};
  Db *db = &scan->ledger->db;
  if (count == COUNT_HELD) return 0;
  if (scan->initialised) return sqlite3_column_int64(scan->tally, columns[count]);
  if (count == COUNT_ENROLLED) return class_count_roster(db, db_text(db, scan->row, CENSUS_CODE));
  return count == COUNT_WAITING
             ? 0
             : scan->counts[COUNT_REMAINING] + seat_counts_count(scan, COUNT_ENROLLED);
}

i64 seat_counts_count(SeatCounts *scan, Count count) {
  if (!scan->known) {
    scan->known = 1U << COUNT_REMAINING;
    if (!con_lai_is_remaining(scan)) count_in_draft(scan);
  }
  if (!(scan->known >> count & 1)) scan->counts[count] = count_from_row(scan, count);
  scan->known |= 1U << count;
  return scan->counts[count];
}
