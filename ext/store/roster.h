/* Who sits where, whatever the user's table is called. */
#ifndef ENROLL_ROSTER_H
#define ENROLL_ROSTER_H

#include "store/ledger.h"

typedef struct RosterRow {
  struct RosterRow *next;
  const char *code, *student;
} RosterRow;

/*
** The seats of this class and student, either of which may be NULL for all. It may list a few more.
**
** A block view that is being asked about one class of a change gets that student's seats as the rest
** of the change would leave them. So two classes in one cart see each other.
*/
PRIVATE const RosterRow *roster_read(Ledger *ledger, Arena *arena, sqlite3_value *code,
                                     sqlite3_value *student);

#endif
