/*
** enroll: seats in classes, given out atomically inside SQLite.
**
** A program that links the extension statically compiles it with SQLITE_CORE and passes
** sqlite3_enroll_init to sqlite3_auto_extension(). Everyone else loads it and needs no header.
*/
#ifndef ENROLL_H
#define ENROLL_H

#include <sqlite3.h>

#define ENROLL_VERSION "0.2.0"

#ifdef __cplusplus
extern "C" {
#endif

int sqlite3_enroll_init(sqlite3 *handle, char **error, const sqlite3_api_routines *api);

#ifdef __cplusplus
}
#endif

#endif
