/* Seats, holds and waits in a draft. */
#ifndef ENROLL_PLACE_H
#define ENROLL_PLACE_H

#include "store/student.h"

/* One student and one class. A program writing by hand can seat one who also holds or waits. */
struct Place {
  Class *lop;
  Student *student;
  const char *spelling; /* of the student's id, for rows that are written */
  struct Place *next;   /* of the same student */
  Place *next_changed, *next_again;
  i64 expires_at; /* of a hold, or 0 */
  i64 ticket;     /* in the queue, or 0 */
  i64 joined;     /* the id of the wait in the log, or 0 */
  i64 recheck_at; /* when a waiter who was passed over must be examined again, or 0 */
  Rejected rejected;
  bool seat_known, seated, was_seated;
  bool offered, promoted;
  bool carried; /* its claim was moved from another class, and is not the student's own request */
  bool claim_stored, claim_changed; /* its row in enroll_claim */
  bool changed, staged;
};

/* The student's place in the class, with its seat known. */
PRIVATE Place *place_find(Draft *draft, Class *lop, Student *student);

/* The same without asking the database. */
PRIVATE Place *place_make(Draft *draft, Class *lop, Student *student);
PRIVATE Place *place_of_row(Draft *draft, Class *lop, sqlite3_stmt *student_first);
PRIVATE void place_learn_seat(Place *place, bool seated);
PRIVATE bool place_has_row(Db *db, const Place *place);

/* Each keeps the class's counts in step. Any of them ends a wait. */
PRIVATE void place_seat(Draft *draft, Place *place);
PRIVATE void place_hold(Draft *draft, Place *place, i64 expires_at, bool offered);
PRIVATE void place_clear(Draft *draft, Place *place);
PRIVATE void place_end_claim(Draft *draft, Place *place);

/* Logs it too. */
PRIVATE void place_join_queue(Draft *draft, Place *place);
PRIVATE void place_recheck_at(Draft *draft, Place *place, i64 instant);
PRIVATE void place_set_rejected(Draft *draft, Place *place, Rejected rejected);
PRIVATE void place_log(Draft *draft, const Place *place, Event event, const char *note);

static inline Standing place_standing(const Draft *draft, const Place *place) {
  return place->seated ? SEATED : place->expires_at > draft->now ? HOLDING : ABSENT;
}

#endif
