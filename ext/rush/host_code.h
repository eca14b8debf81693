/* Finds out whether a schema runs code that the host gave to this one connection. */
#ifndef ENROLL_HOST_CODE_H
#define ENROLL_HOST_CODE_H

#include "db/db.h"

/* `schema` is the text of its statements. True also where SQLite cannot say. */
PRIVATE bool host_code_is_used_by(Db *db, const char *schema);

#endif
