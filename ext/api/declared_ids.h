/* Connecting a virtual table whose id columns compare as those of the user's tables do. */
#ifndef ENROLL_DECLARED_IDS_H
#define ENROLL_DECLARED_IDS_H

#include "db/db.h"

/*
** The body of such a table's xConnect. Its declaration is a template with {class_id} and perhaps
** {student_id}. The Vtab keeps their collations.
*/
PRIVATE int declared_ids_connect(Db *db, const char *name, const char *declaration, int trust,
                                 sqlite3_vtab **table, char **error);

/* Once the schema is loaded: fails if they had to be assumed, and the assumption was wrong. */
PRIVATE void declared_ids_verify(Db *db);

#endif
