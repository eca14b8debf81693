/*
** What the host's SQLite, or one of its connections, may lack. Each message names what is missing.
*/
#ifndef ENROLL_HOST_H
#define ENROLL_HOST_H

#include "db/db.h"

/*
** Binds the library to the SQLite that is loading it. False, with *error, if that one will not do.
*/
PRIVATE bool host_adopt(const sqlite3_api_routines *api, char **error);

PRIVATE void host_require_triggers(Db *db);

/* Fails if the authorizer ignores or denies this pragma, which must be one that returns rows. */
PRIVATE void host_require_pragma(Db *db, const char *name);

/*
** After SQL of our own has failed to compile: adds to the error what the connection lacks for it.
*/
PRIVATE void host_explain_failure(Db *db, const char *sql);

/* The first column of a pragma's row, or `unknown` if the authorizer ignores or denies it. */
PRIVATE i64 host_read_pragma(Db *db, const char *sql, i64 unknown);

#endif
