/* Most classes are read straight from their row. One that may need settling needs a draft. */
#include "engine/seat_counts.h"

#include "engine/settle.h"

void seat_counts_start(SeatCounts *seats, sqlite3_value *code) {
  seats->known = 0;
  seat_scan_start(&seats->scan, code);
}

void seat_counts_next(SeatCounts *seats) {
  seats->known = 0;
  seat_scan_next(&seats->scan);
}

static void learn(SeatCounts *seats, Count count, i64 value) {
  seats->counts[count] = value;
  seats->known |= 1U << count;
}

/* For `remaining` it settles the class in memory, to leave out the seats that waiters are due. */
static void count_in_draft(SeatCounts *seats, Count count) {
  Ledger *ledger = seats->scan.ledger;
  const char *code = db_value_text(&ledger->db, seat_scan_code(&seats->scan));
  Draft draft;
  draft_open(&draft, ledger, code, NULL);
  Class *lop = class_named(&draft, code);
  if (lop && class_load(&draft, lop)) {
    class_count_if_unrecorded(&draft, lop);
    settle_expiries(&draft, lop);
    learn(seats, COUNT_CAPACITY, lop->capacity);
    learn(seats, COUNT_ENROLLED, lop->enrolled);
    learn(seats, COUNT_HELD, lop->held);
    learn(seats, COUNT_WAITING, lop->waiting);
    /* A block view may read the other columns, and settling would ask that view again. */
    if (count == COUNT_REMAINING || !ledger->schema.block_views) {
      settle_later(&draft, lop);
      settle_now(&draft);
      learn(seats, COUNT_REMAINING, class_open_seats(lop));
    }
  }
  draft_close(&draft);
}

static void count_from_row(SeatCounts *seats, Count count) {
  SeatScan *scan = &seats->scan;
  i64 con_lai = seats->counts[COUNT_REMAINING];
  if (count == COUNT_HELD || count == COUNT_WAITING) {
    learn(seats, count, count == COUNT_WAITING && scan->initialised ? scan->waiting : 0);
    return;
  }
  Db *db = &scan->ledger->db;
  i64 capacity = scan->initialised
                     ? scan->capacity
                     : con_lai + class_count_roster(db, db_value_text(db, seat_scan_code(scan)));
  learn(seats, COUNT_CAPACITY, capacity);
  learn(seats, COUNT_ENROLLED, capacity - con_lai);
}

i64 seat_counts_count(SeatCounts *seats, Count count) {
  if (!seats->known) {
    seats->plain = seat_scan_is_plain(&seats->scan, &seats->counts[COUNT_REMAINING]);
    if (seats->plain) seats->known = 1U << COUNT_REMAINING;
  }
  if (!(seats->known >> count & 1)) (seats->plain ? count_from_row : count_in_draft)(seats, count);
  return seats->counts[count];
}
