/* A pass over the classes that reads their rows, and no more. */
#ifndef ENROLL_SEAT_SCAN_H
#define ENROLL_SEAT_SCAN_H

#include "store/class.h"

/* Starts zeroed but for the ledger, and lives within one statement. */
typedef struct SeatScan {
  Ledger *ledger;
  sqlite3_stmt *row;   /* of lop; NULL at the end */
  sqlite3_stmt *tally; /* of enroll_class, for the last class that was read */
  bool initialised, outdated;
  bool joined;           /* row has the tally too */
  i64 capacity, waiting; /* of a plain class after enroll_init() */
  int format;            /* 0 until it has been checked */
} SeatScan;

/* Goes to the first class, or to the one that equals code if that is not NULL. */
PRIVATE void seat_scan_start(SeatScan *scan, sqlite3_value *code);
PRIVATE void seat_scan_next(SeatScan *scan);
PRIVATE void seat_scan_end(SeatScan *scan);
PRIVATE sqlite3_value *seat_scan_code(const SeatScan *scan);

/* Whether con_lai can be taken at its word: nobody holds, nothing is due, and nobody has edited it. */
PRIVATE bool seat_scan_is_plain(SeatScan *scan, i64 *con_lai);

#endif
