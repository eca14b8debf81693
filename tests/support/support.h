/*
** What every C test needs: a scratch folder, the extension, and TAP output.
*/
#ifndef SUPPORT_H
#define SUPPORT_H

#include <sqlite3.h>
#include <stdbool.h>

/* Ends the program with a failed test: for faults in the test's own set-up. */
_Noreturn void bail_out(const char *format, ...);

/* Returns `pointer`, or bails out if an allocation gave NULL. */
void *allocated(void *pointer);

/* Prints one TAP line and returns `passed`. Names are sqlite3_mprintf() formats. */
bool tap_report(bool passed, const char *format, ...);

/* What main() returns: non-zero once any test has failed. */
int tap_status(void);

/* Makes an empty temporary folder. scratch_remove() deletes it and frees the name. */
char *scratch_create(void);
void scratch_remove(char *folder);

/* The text of a file, to be freed with sqlite3_free(); NULL if it is empty or cannot be read. */
char *read_text_file(const char *path);

/*
** Opens `path` with the extension loaded, or without it if `library` is NULL; bails out on failure.
** Compiled with SQLITE_CORE, it uses the extension linked into the program in place of `library`.
** The connection has a custom collation, UNHYPHENATED, which ignores hyphens.
*/
sqlite3 *open_database(const char *path, int flags, const char *library);

/* "SQLITE_BUSY_SNAPSHOT" and the like. A rare extended code gets the name of its primary code. */
const char *result_code_name(int code);

#endif
