/* What the user's two tables look like, and SQL fitted to them. */
#ifndef ENROLL_SCHEMA_H
#define ENROLL_SCHEMA_H

#include "db/db.h"

/*
** Runs a query that always has a row, as the first of a call. Until db_done() that row holds the
** snapshot open, and db->schema is true of it. The query is `base` before enroll_init() and
** `ledger` after. A connection must always open with the same pair: SQLite preparing it again is
** how we learn for free that the schema has changed.
*/
PRIVATE sqlite3_stmt *schema_open(Db *db, const char *base, const char *ledger,
                                  const Param *params);

/* Runs a query, and is true unless the schema has changed since it was first prepared. */
PRIVATE bool schema_query_if_unchanged(Db *db, const char *sql, const Param *params,
                                       sqlite3_stmt **row);

/* Reads db->schema afresh. The row returned holds the snapshot open until db_done(). */
PRIVATE sqlite3_stmt *schema_load(Db *db);

/* Reads only how lop.ma compares, which is safe while SQLite is preparing a statement. */
PRIVATE void schema_describe_class_id(Db *db, IdColumn *column);

/* Refuses ids that no longer compare as their copies in the enroll_* tables do. */
PRIVATE void schema_require_same_ids(Db *db);

/* Makes the next call read the schema again. */
PRIVATE void schema_forget(Db *db);
PRIVATE void schema_free(Schema *schema);

/* Fails if a foreign key on dangky.sinh_vien would refuse this student a seat. */
PRIVATE void schema_require_parent(Db *db, const char *student);

PRIVATE bool schema_has_temp(Db *db);
PRIVATE bool schema_has_attached(Db *db);
PRIVATE void schema_append_type(sqlite3_str *sql, const IdColumn *column);

/*
** Returns sql, for the caller to free, with these filled in:
**   {class_id}, {student_id}  a column type that compares as lop.ma or dangky.sinh_vien does
**   {class_collation}         the collation of lop.ma
**   {class_key}               the quickest way to a row of lop: its rowid, or else ma
**   {or_fail}                 OR FAIL, for a write under the guard
*/
PRIVATE char *schema_expand(Db *db, const char *sql);

#endif
