/* The seats of a class that are kept for cohorts. */
#ifndef ENROLL_RESERVE_H
#define ENROLL_RESERVE_H

#include "rules/catalog.h"

typedef struct Kept {
  i64 seats;
  uint64_t cohorts;   /* reserve_bit() of each cohort that has some */
  const char *cohort; /* the first of them */
  bool for_student;   /* some are for the cohort that was asked about */
} Kept;

/* use is the seats taken under each of the section's reserves, or NULL. cohort may be NULL. */
PRIVATE Kept reserve_kept(const Section *section, const i64 *use, i64 now, const Name *cohort);

/* Which of the section's reserves is for this cohort, or -1. */
PRIVATE int reserve_index(const Section *section, const Name *cohort);

static inline uint64_t reserve_bit(int index) {
  return index < 0 ? 0 : (uint64_t)1 << (index % 64);
}

#endif
