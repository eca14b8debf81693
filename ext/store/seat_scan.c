/* A scan has two cursors that move in step, on lop and on enroll_class. A look-up joins the two. */
#include "store/seat_scan.h"

/* The columns of every query here, though not each has them all. */
enum { SCAN_CODE, SCAN_CON_LAI, SCAN_CAPACITY, SCAN_WAITING };

void seat_scan_end(SeatScan *scan) {
  /* A failure was reported by the step that met it. */
  sqlite3_reset(scan->row);
  sqlite3_reset(scan->tally);
  scan->row = scan->tally = NULL;
}

#define SCAN_CLASSES "SELECT l.{class_code}, l.{seats_left}"

/* The capacity is NULL unless the class is plain. ?2 is the format once that is known to be ?3. */
#define SCAN_TALLIES                                                                               \
  ", CASE WHEN c.drift = 0 AND c.freed = 0 AND c.held = 0 AND NOT c.fresh"                         \
  "  AND coalesce(?2, (SELECT format FROM main.enroll_state)) = ?3"                                \
  "  AND (NOT EXISTS(SELECT 1 FROM main.enroll_pooled)"                                            \
  "   OR NOT EXISTS(SELECT 1 FROM main.enroll_pooled p WHERE p.lop = c.lop)) THEN c.capacity END," \
  " c.waiting"

/* Chooses the query by the schema as it was last read. */
static const char *choose_scan(SeatScan *scan, bool one_class) {
  static const char every[] =
      SCAN_CLASSES " FROM main.{classes} l WHERE l.{class_code} IS NOT NULL ORDER BY 1";
  static const char one[] = SCAN_CLASSES " FROM main.{classes} l WHERE l.{class_code} = ?1";
  static const char joined[] = SCAN_CLASSES SCAN_TALLIES
      " FROM main.{classes} l LEFT JOIN main.enroll_class c ON c.lop = l.{class_code}"
      " WHERE l.{class_code} = ?1";
  scan->initialised = scan->ledger->schema.initialised;
  scan->outdated = scan->ledger->schema.outdated;
  scan->joined = one_class && scan->initialised && !scan->outdated;
  return scan->joined ? joined : one_class ? one : every;
}

static const Param *scan_params(const SeatScan *scan, sqlite3_value *code, Param params[4]) {
  params[0] = code ? as_value(code) : (Param){0};
  params[1] = scan->joined ? as_nonzero(scan->format) : (Param){0};
  params[2] = as_integer(LEDGER_FORMAT);
  params[3] = (Param){0};
  return params;
}

void seat_scan_start(SeatScan *scan, sqlite3_value *code) {
  Ledger *ledger = scan->ledger;
  Param params[4];
  seat_scan_end(scan);
  const char *sql = choose_scan(scan, code);
  if (!cache_has(&ledger->db, sql) ||
      !schema_query_if_unchanged(&ledger->schema, sql, scan_params(scan, code, params),
                                 &scan->row)) {
    /* The calling statement holds the snapshot between these two. */
    ledger_refresh(ledger);
    sql = choose_scan(scan, code);
    scan->row = db_query(&ledger->db, sql, scan_params(scan, code, params));
  }
}

void seat_scan_next(SeatScan *scan) {
  scan->row = db_next(&scan->ledger->db, scan->row);
}

sqlite3_value *seat_scan_code(const SeatScan *scan) {
  return sqlite3_column_value(scan->row, SCAN_CODE);
}

static bool tally_is_of(SeatScan *scan, const char *code) {
  const char *own = scan->tally ? db_text(&scan->ledger->db, scan->tally, SCAN_CODE) : NULL;
  return own && strcmp(own, code) == 0;
}

/* Both tables are in order of code, so in a scan a class's tally is the next one: no join. */
static bool find_tally(SeatScan *scan) {
  static const char sql[] = "SELECT c.lop, NULL" SCAN_TALLIES
                            " FROM main.enroll_class c WHERE c.lop >= ?1 ORDER BY c.lop";
  Db *db = &scan->ledger->db;
  const char *code = db_text(db, scan->row, SCAN_CODE);
  if (!code) return false;
  if (scan->tally) scan->tally = db_next(db, scan->tally);
  if (tally_is_of(scan, code)) return true;
  db_done(db, scan->tally);
  scan->tally = db_query(
      db, sql,
      PARAMS(as_value(seat_scan_code(scan)), as_nonzero(scan->format), as_integer(LEDGER_FORMAT)));
  return tally_is_of(scan, code);
}

bool seat_scan_is_plain(SeatScan *scan, i64 *con_lai) {
  if (!class_read_count(scan->row, SCAN_CON_LAI, con_lai) || *con_lai < 0 || scan->outdated)
    return false;
  if (!scan->initialised) return true;
  if (!scan->joined && !find_tally(scan)) return false;
  sqlite3_stmt *tally = scan->joined ? scan->row : scan->tally;
  if (!class_read_count(tally, SCAN_CAPACITY, &scan->capacity)) return false;
  scan->format = LEDGER_FORMAT;
  scan->waiting = sqlite3_column_int64(tally, SCAN_WAITING);
  return scan->capacity >= *con_lai && (*con_lai == 0 || scan->waiting == 0);
}
