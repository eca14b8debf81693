/*
** Tells a story under other names for the two tables and their columns.
*/
#ifndef OWN_NAMES_H
#define OWN_NAMES_H

#include <sqlite3.h>
#include <stdbool.h>

/* The statement under the other names. This and the next are freed with sqlite3_free(). */
char *own_names_in_sql(sqlite3 *handle, const char *sql);

/* A message or a row under the usual names. A usual name that it had already is marked as wrong. */
char *usual_names_in_text(const char *text);

/* False for a record that lists the schema, or expects to be told to run enroll_init(). */
bool own_names_can_tell(const char *header, const char *sql);

/* Other names work only after enroll_init(), so this calls it once both tables are there. */
void own_names_adopt(sqlite3 *handle);

#endif
