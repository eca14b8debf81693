/* Most classes are read straight from their row. One that may need settling needs a draft. */
#include "ledger/census.h"
#include "ledger/draft.h"

#define ALL_COUNTS ((1U << COUNT_KINDS) - 1)

enum { CENSUS_CODE, CENSUS_REMAINING, CENSUS_ENROLLED, CENSUS_CAPACITY, CENSUS_WAITING };

/* The second column is NULL unless the row can be taken at its word. */
#define CENSUS_BASE "SELECT ma, con_lai FROM main.lop l"
#define CENSUS_LEDGER                                                                              \
  "SELECT l.ma, CASE WHEN c.held = 0 AND (c.waiting = 0 OR l.con_lai = 0)"                         \
  "  AND l.con_lai = max(0, c.capacity - c.enrolled) THEN l.con_lai END,"                          \
  " c.enrolled, c.capacity, c.waiting FROM main.lop l LEFT JOIN main.enroll_class c ON c.lop = l.ma"

void census_end(Census *census) {
  /* A failure was reported by the step that met it. */
  sqlite3_reset(census->row);
  census->row = NULL;
}

void census_start(Census *census, sqlite3_value *code) {
  static const char *const queries[2][2] = {
      {CENSUS_BASE " WHERE l.ma IS NOT NULL ORDER BY l.ma", CENSUS_BASE " WHERE l.ma = ?1"},
      {CENSUS_LEDGER " WHERE l.ma IS NOT NULL ORDER BY l.ma", CENSUS_LEDGER " WHERE l.ma = ?1"},
  };
  census_end(census);
  if (!census->opened) {
    Draft draft;
    draft_open(&draft, census->ledger, NULL, NULL);
    census->initialised = draft.initialised;
    census->opened = true;
    draft_close(&draft);
  }
  census->known = 0;
  census->row = db_query(&census->ledger->db, queries[census->initialised][code != NULL],
                         code ? PARAMS(as_value(code)) : NULL);
}

void census_next(Census *census) {
  census->known = 0;
  census->row = db_next(&census->ledger->db, census->row);
}

sqlite3_value *census_code(const Census *census) {
  return sqlite3_column_value(census->row, CENSUS_CODE);
}

/* Settles the class in memory, to leave out the seats that waiters are due. */
static void count_in_draft(Census *census, const char *code) {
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

static void count_from_row(Census *census, Count wanted) {
  Db *db = &census->ledger->db;
  sqlite3_stmt *row = census->row;
  i64 *counts = census->counts;
  if (!class_read_count(row, CENSUS_REMAINING, &counts[COUNT_REMAINING]) ||
      counts[COUNT_REMAINING] < 0) {
    count_in_draft(census, db_text(db, row, CENSUS_CODE));
    return;
  }
  counts[COUNT_HELD] = counts[COUNT_WAITING] = 0;
  census->known = ALL_COUNTS;
  if (census->initialised) {
    counts[COUNT_ENROLLED] = sqlite3_column_int64(row, CENSUS_ENROLLED);
    counts[COUNT_CAPACITY] = sqlite3_column_int64(row, CENSUS_CAPACITY);
    counts[COUNT_WAITING] = sqlite3_column_int64(row, CENSUS_WAITING);
  } else if (wanted <= COUNT_ENROLLED) {
    counts[COUNT_ENROLLED] = class_count_roster(db, db_text(db, row, CENSUS_CODE));
    counts[COUNT_CAPACITY] = counts[COUNT_REMAINING] + counts[COUNT_ENROLLED];
  } else {
    census->known &= ~(1U << COUNT_CAPACITY | 1U << COUNT_ENROLLED);
  }
}

i64 census_count(Census *census, Count count) {
  if (!(census->known >> count & 1)) count_from_row(census, count);
  return census->counts[count];
}
