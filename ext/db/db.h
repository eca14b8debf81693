/*
** One connection as the extension sees it: its first error and its cached statements.
**
** The first error sticks, and every later query then does nothing and finds nothing. So code reads
** straight down, cannot write after a failure, and is checked once, by whoever answers the user.
*/
#ifndef ENROLL_DB_H
#define ENROLL_DB_H

#include <sqlite3ext.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

SQLITE_EXTENSION_INIT3

/* Marks what the files share. The amalgamation defines it as static. */
#ifndef PRIVATE
#define PRIVATE
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef sqlite3_int64 i64;

typedef struct CachedStatement {
  const char *sql;     /* the literal it was prepared from; its address is the key */
  const char *variant; /* the rest of the key: see db_query_with() */
  sqlite3_stmt *statement;
} CachedStatement;

typedef struct Db {
  sqlite3 *handle;
  int rc;                   /* the first error, as an extended code */
  char *message;            /* its text, or NULL if memory ran out */
  const struct Word *words; /* what fills the {names} in our SQL; see template.h */
  unsigned generation;      /* changes whenever the schema may have */
  bool skips_sync;          /* a commit is no more durable than PRAGMA synchronous makes it */
  CachedStatement *cache;
  int cached;
  bool anchored;           /* the anchor table is connected and will empty the cache */
  struct Guarded *guarded; /* the work that the guard statement is about to run */
  struct Feed *feed;       /* the rows that the feed table is showing */
} Db;

static inline i64 smaller(i64 a, i64 b) {
  return a < b ? a : b;
}

static inline i64 larger(i64 a, i64 b) {
  return a > b ? a : b;
}

/* error.c */

PRIVATE void db_fail(Db *db, int rc, const char *format, ...);
PRIVATE void db_fail_memory(Db *db);

/* Adds to the message of the error already recorded. */
PRIVATE void db_explain(Db *db, const char *format, ...);

/* Records the error of the SQLite call that just returned rc, if it is one. True if all is well. */
PRIVATE bool db_check(Db *db, int rc);
PRIVATE void db_clear_error(Db *db);

/* Clears the error, and returns its message for the caller to free. It may be NULL. */
PRIVATE char *db_take_error(Db *db);

/* That of the main database. NULL only after an error. */
PRIVATE sqlite3_vfs *db_vfs(Db *db);

/* Ends a string, which the caller frees. NULL only after an error. */
PRIVATE char *db_finish_string(Db *db, sqlite3_str *string);

/* The text of a value or column. NULL for SQL NULL, and after running out of memory. */
PRIVATE const char *db_value_text(Db *db, sqlite3_value *value);
PRIVATE const char *db_text(Db *db, sqlite3_stmt *row, int column);

/* query.c */

enum { PARAM_VALUE = -1 };

typedef struct Param {
  int type;         /* SQLITE_TEXT and so on, or PARAM_VALUE; 0 ends a list */
  const void *data; /* must outlive the query */
  i64 number;       /* the integer, or the size of a blob */
} Param;

#define PARAMS(...) ((const Param[]){__VA_ARGS__, {0}})

static inline Param as_text(const char *text) {
  return (Param){text ? SQLITE_TEXT : SQLITE_NULL, text, 0};
}

static inline Param as_integer(i64 number) {
  return (Param){SQLITE_INTEGER, NULL, number};
}

static inline Param as_nonzero(i64 number) {
  return (Param){number ? SQLITE_INTEGER : SQLITE_NULL, NULL, number};
}

static inline Param as_value(const sqlite3_value *value) {
  return (Param){PARAM_VALUE, value, 0};
}

static inline Param as_blob(const void *data, size_t size) {
  return (Param){data ? SQLITE_BLOB : SQLITE_NULL, data, (i64)size};
}

/*
** Runs a cached statement to its first row; NULL if there is none. sql must be a literal, and is
** a template. Leaving before db_next() returns NULL needs db_done():
**
**   for (sqlite3_stmt *row = db_query(db, sql, params); row; row = db_next(db, row))
*/
PRIVATE sqlite3_stmt *db_query(Db *db, const char *sql, const Param *params);

/*
** The same with words of its own. The address of the first word's text tells this filling of sql
** from the others, so it must last for db->generation.
*/
PRIVATE sqlite3_stmt *db_query_with(Db *db, const char *sql, const struct Word *words,
                                    const Param *params);
PRIVATE sqlite3_stmt *db_start(Db *db, sqlite3_stmt *statement, const Param *params);
PRIVATE sqlite3_stmt *db_next(Db *db, sqlite3_stmt *row);
PRIVATE void db_done(Db *db, sqlite3_stmt *row);

/* The first column of the first row, or 0. */
PRIVATE i64 db_integer(Db *db, const char *sql, const Param *params);

/* For long work that runs no SQL: SQLite reports an interrupt only to a statement. */
PRIVATE void db_notice_interrupt(Db *db);

/* Runs a write and returns the number of rows it changed. */
PRIVATE int db_write(Db *db, const char *sql, const Param *params);

/* Runs a write that must change exactly this many rows of table. */
PRIVATE void db_write_exactly(Db *db, int rows, const char *table, const char *sql,
                              const Param *params);

/* Prepares a statement outside the cache, from printf arguments. The caller finalizes it. */
PRIVATE sqlite3_stmt *db_prepare(Db *db, const char *format, ...);

/* Steps any statement. True on a row. */
PRIVATE bool db_step(Db *db, sqlite3_stmt *statement);

/* Runs statements of our own, outside the cache. script is a template. */
PRIVATE void db_run_script(Db *db, const char *script);

/* Whether a table of main has this column, or exists if column is NULL. A view has none. */
PRIVATE bool db_has_column(Db *db, const char *table, const char *column);

/* Whether the open transaction has broken a deferred foreign key. */
PRIVATE bool db_breaks_deferred_key(Db *db);

/* Whether the connection has a temp database, or any attached one. */
PRIVATE bool db_has_temp(Db *db);
PRIVATE bool db_has_attached(Db *db);

/* cache.c */

PRIVATE bool cache_has(const Db *db, const char *sql);

/* An idle statement for this literal, prepared if need be. */
PRIVATE sqlite3_stmt *cache_statement(Db *db, const char *sql, const struct Word *words);
PRIVATE void cache_forget_idle(Db *db);

/* Starts a new generation, in which no statement prepared so far is used again. */
PRIVATE void cache_forget_all(Db *db);
PRIVATE const sqlite3_module *anchor_module(void);

#endif
