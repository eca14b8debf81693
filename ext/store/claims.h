/* Finding the holds and waits of a class. A claim is either of them. */
#ifndef ENROLL_CLAIMS_H
#define ENROLL_CLAIMS_H

#include "store/place.h"

typedef void PlaceVisitor(Draft *draft, Place *place);

/* Each visits places as they are stored, and the draft may since have changed them. */
PRIVATE void claims_visit_expired(Draft *draft, Class *lop, PlaceVisitor *visit);
PRIVATE void claims_visit_rechecks(Draft *draft, Class *lop, PlaceVisitor *visit);

/* Brings everyone who holds or waits into the draft: holders first, then the queue in order. */
PRIVATE void claims_load_all(Draft *draft, Class *lop);

typedef struct Waiter {
  char student[ID_SIZE];
  i64 ticket, joined;
} Waiter;

/* The first waiter after this ticket. False if there is none. */
PRIVATE bool claims_next_waiter(Draft *draft, const Class *lop, i64 after, Waiter *waiter);

/* Whether anyone waits for this class, or this student for any. With both NULL, whether anyone waits at all. */
PRIVATE bool ledger_has_waiters(Ledger *ledger, sqlite3_value *code, sqlite3_value *student);

/* Where the answer's student stands in the queue, or 0. */
PRIVATE i64 ledger_count_position(Ledger *ledger, const Answer *answer);

/* Visits each class that may have a hold to expire, a waiter to promote or a deleted seat to give back. */
PRIVATE void claims_visit_due_classes(Draft *draft, void (*visit)(Draft *draft, Class *lop));

#endif
