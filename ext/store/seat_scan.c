/* Two cursors that move in step, one on lop and one on enroll_class. */
#include "store/seat_scan.h"

enum { SCAN_CODE, SCAN_CON_LAI };
enum { TALLY_CODE, TALLY_CAPACITY, TALLY_WAITING };

void seat_scan_end(SeatScan *scan) {
  /* A failure was reported by the step that met it. */
  sqlite3_reset(scan->row);
  sqlite3_reset(scan->tally);
  scan->row = scan->tally = NULL;
}

#define SCAN_CLASSES "SELECT {class_code}, {seats_left} FROM main.{classes} WHERE {class_code}"

void seat_scan_start(SeatScan *scan, sqlite3_value *code) {
  const char *sql = code ? SCAN_CLASSES " = ?1" : SCAN_CLASSES " IS NOT NULL ORDER BY 1";
  const Param *params = code ? PARAMS(as_value(code)) : NULL;
  Ledger *ledger = scan->ledger;
  seat_scan_end(scan);
  if (!cache_has(&ledger->db, sql) ||
      !schema_query_if_unchanged(&ledger->schema, sql, params, &scan->row)) {
    /* The calling statement holds the snapshot between these two. */
    ledger_refresh(ledger);
    scan->row = db_query(&ledger->db, sql, params);
  }
  scan->initialised = ledger->schema.initialised;
  scan->outdated = ledger->schema.outdated;
}

void seat_scan_next(SeatScan *scan) {
  scan->row = db_next(&scan->ledger->db, scan->row);
}

sqlite3_value *seat_scan_code(const SeatScan *scan) {
  return sqlite3_column_value(scan->row, SCAN_CODE);
}

static bool tally_is_of(SeatScan *scan, const char *code) {
  const char *own = scan->tally ? db_text(&scan->ledger->db, scan->tally, TALLY_CODE) : NULL;
  return own && strcmp(own, code) == 0;
}

/* Both tables are in order of code, so in a scan a class's tally is the next one: no join. */
static bool find_tally(SeatScan *scan, const char *code) {
  static const char sql[] =
      "SELECT lop, CASE WHEN drift = 0 AND freed = 0 AND held = 0 AND NOT fresh"
      "  AND (NOT EXISTS(SELECT 1 FROM main.enroll_pooled)"
      "   OR NOT EXISTS(SELECT 1 FROM main.enroll_pooled p WHERE p.lop = c.lop)) THEN capacity END, waiting"
      " FROM main.enroll_class c WHERE lop >= ?1"
      "  AND coalesce(?2, (SELECT format FROM main.enroll_state)) = ?3 ORDER BY lop";
  Db *db = &scan->ledger->db;
  if (scan->tally) scan->tally = db_next(db, scan->tally);
  if (tally_is_of(scan, code)) return true;
  db_done(db, scan->tally);
  scan->tally = db_query(
      db, sql,
      PARAMS(as_value(seat_scan_code(scan)), as_nonzero(scan->format), as_integer(LEDGER_FORMAT)));
  if (scan->tally) scan->format = LEDGER_FORMAT;
  return tally_is_of(scan, code);
}

bool seat_scan_is_plain(SeatScan *scan, i64 *con_lai) {
  i64 capacity = 0;
  if (!class_read_count(scan->row, SCAN_CON_LAI, con_lai) || *con_lai < 0 || scan->outdated)
    return false;
  if (!scan->initialised) return true;
  const char *code = db_text(&scan->ledger->db, scan->row, SCAN_CODE);
  return code && find_tally(scan, code) &&
         class_read_count(scan->tally, TALLY_CAPACITY, &capacity) && capacity >= *con_lai &&
         (*con_lai == 0 || seat_scan_waiting(scan) == 0);
}

i64 seat_scan_capacity(const SeatScan *scan) {
  return sqlite3_column_int64(scan->tally, TALLY_CAPACITY);
}

i64 seat_scan_waiting(const SeatScan *scan) {
  return sqlite3_column_int64(scan->tally, TALLY_WAITING);
}
