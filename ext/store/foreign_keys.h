/* Checks a student against dangky's foreign keys before there is a row for SQLite to check. */
#ifndef ENROLL_FOREIGN_KEYS_H
#define ENROLL_FOREIGN_KEYS_H

#include "store/schema.h"

/* Fills schema->student_keys. */
PRIVATE void foreign_keys_read(Schema *schema);
PRIVATE bool foreign_keys_are_enforced(const Schema *schema);

/* A table that a seat would need the student to be in, and that lacks them. NULL if there is none. */
PRIVATE const char *foreign_keys_find_lack(const Schema *schema, const char *student);

#endif
