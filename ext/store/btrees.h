/* Tells from a root page in a statement's bytecode which of our tables the statement reads. */
#ifndef ENROLL_BTREES_H
#define ENROLL_BTREES_H

#include "store/ledger.h"

/* An index counts as its table. */
typedef enum Listing {
  LISTS_OTHER,
  LISTS_CLASSES,
  LISTS_SEATS,
  LISTS_CLAIMS, /* holds and waits */
  LISTS_EVENTS
} Listing;

/* Page 0 is LISTS_OTHER. */
PRIVATE Listing btree_listing(Ledger *ledger, int root_page);

#endif
