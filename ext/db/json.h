/* Writing JSON where a query for each string would cost more than the call that it describes. */
#ifndef ENROLL_JSON_H
#define ENROLL_JSON_H

#include "db/db.h"

/* Appends the texts as JSON strings, with commas between them. */
PRIVATE void json_append_strings(sqlite3_str *json, const char *const *texts, int count);

#endif
