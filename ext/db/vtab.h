/* The methods that our virtual tables, all of them eponymous, have in common. */
#ifndef ENROLL_VTAB_H
#define ENROLL_VTAB_H

#include "db/db.h"

typedef struct Vtab {
  sqlite3_vtab base;
  Db *db;
  char *collations[2]; /* of its first columns, if it declares them */
} Vtab;

/* trust is SQLITE_VTAB_DIRECTONLY or SQLITE_VTAB_INNOCUOUS. */
PRIVATE int vtab_connect(Db *db, const char *declaration, int trust, sqlite3_vtab **table);
PRIVATE int vtab_disconnect(sqlite3_vtab *table);

/* Plans `first column = ?` under this collation as idxNum 1 with one argument, or else a scan. */
PRIVATE void vtab_plan_lookup(sqlite3_index_info *plan, const char *collation);

/* The first usable `column = ?` whose rows a lookup under this collation would all find, or -1. */
PRIVATE int vtab_find_equality(sqlite3_index_info *plan, int column, const char *collation);
PRIVATE int vtab_refuse_reading(sqlite3_vtab *table, sqlite3_index_info *plan);

/* A zeroed cursor of this size. */
PRIVATE int vtab_open_cursor(size_t size, sqlite3_vtab_cursor **cursor);
PRIVATE int vtab_close_cursor(sqlite3_vtab_cursor *cursor);

/* For tables that show an array. */
typedef struct ArrayCursor {
  sqlite3_vtab_cursor base;
  i64 at, end;
} ArrayCursor;

PRIVATE int array_cursor_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor);
PRIVATE int array_cursor_next(sqlite3_vtab_cursor *cursor);
PRIVATE int array_cursor_eof(sqlite3_vtab_cursor *cursor);
PRIVATE int array_cursor_rowid(sqlite3_vtab_cursor *cursor, i64 *rowid);

#define ARRAY_CURSOR_METHODS                                                                       \
  .xOpen = array_cursor_open, .xClose = vtab_close_cursor, .xNext = array_cursor_next,             \
  .xEof = array_cursor_eof, .xRowid = array_cursor_rowid

#endif
