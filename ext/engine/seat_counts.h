/* A pass over the classes that counts only what it is asked for. */
#ifndef ENROLL_CENSUS_H
#define ENROLL_CENSUS_H

#include "store/ledger.h"

typedef enum Count {
  COUNT_CAPACITY,
  COUNT_ENROLLED,
  COUNT_HELD,
  COUNT_WAITING,
  COUNT_REMAINING,
  COUNT_KINDS
} Count;

/* Starts zeroed but for the ledger, and lives within one statement. */
typedef struct SeatCounts {
  Ledger *ledger;
  sqlite3_stmt *row;   /* of lop; NULL at the end */
  sqlite3_stmt *tally; /* of enroll_class, for the last class that was counted */
  bool initialised;
  int format;     /* 0 until it has been checked */
  unsigned known; /* a bit for each of counts[] */
  i64 counts[COUNT_KINDS];
} SeatCounts;

/* Goes to the first class, or to the one that equals code if that is not NULL. */
PRIVATE void seat_counts_start(SeatCounts *scan, sqlite3_value *code);
PRIVATE void seat_counts_next(SeatCounts *scan);
PRIVATE void seat_counts_end(SeatCounts *scan);
PRIVATE sqlite3_value *seat_counts_code(const SeatCounts *scan);
PRIVATE i64 seat_counts_count(SeatCounts *scan, Count count);

#endif
