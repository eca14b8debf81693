/* The rows of `seats`: a pass over the classes that counts only what it is asked for. */
#ifndef ENROLL_SEAT_COUNTS_H
#define ENROLL_SEAT_COUNTS_H

#include "store/seat_scan.h"

typedef enum Count {
  COUNT_CAPACITY,
  COUNT_ENROLLED,
  COUNT_HELD,
  COUNT_WAITING,
  COUNT_REMAINING,
  COUNT_KINDS
} Count;

/* Starts zeroed but for scan.ledger, and lives within one statement. */
typedef struct SeatCounts {
  SeatScan scan;
  unsigned known; /* a bit for each of counts[] */
  bool plain;
  i64 counts[COUNT_KINDS];
} SeatCounts;

/* Goes to the first class, or to the one that equals code if that is not NULL. */
PRIVATE void seat_counts_start(SeatCounts *seats, sqlite3_value *code);
PRIVATE void seat_counts_next(SeatCounts *seats);
PRIVATE i64 seat_counts_count(SeatCounts *seats, Count count);

#endif
