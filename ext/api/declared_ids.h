/* How the id columns of seats and enroll_roster are declared: as those of the user's tables. */
#ifndef ENROLL_DECLARED_IDS_H
#define ENROLL_DECLARED_IDS_H

#include "store/id_column.h"

/* For use while SQLite prepares a statement. Both start zeroed, and student_id may be NULL. */
PRIVATE void declared_ids_describe(Db *db, IdColumn *class_id, IdColumn *student_id);

/* Once the schema is loaded: fails if they had to be assumed, and the assumption was wrong. */
PRIVATE void declared_ids_verify(Db *db);

#endif
