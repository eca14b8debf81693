/* What the database's schema means for us, read once and again whenever it changes. */
#ifndef ENROLL_SCHEMA_H
#define ENROLL_SCHEMA_H

#include "rules/change.h"
#include "store/id_column.h"
#include "store/names.h"

/* The stored form that this release writes. */
enum { LEDGER_FORMAT = 2 };

/* A table that a foreign key requires every seated student to be in. */
typedef struct StudentKey {
  struct StudentKey *next;
  const char *table;
  const char *search; /* SQL: FROM the table WHERE its key is, up to the value */
} StudentKey;

typedef struct Schema {
  Db *db;
  bool loaded;
  unsigned generation; /* db->generation when the facts below were read */
  Arena arena;         /* the lists below, and db->words */
  int users; /* calls that rely on it now; a trigger or view that calls back in must not read it anew */
  Names names;
  bool initialised; /* enroll_init() has run */
  int format;       /* as the tables show it; 0 before enroll_init() */
  bool
      outdated; /* an older format, or our triggers are gone: trust no tally, and install before writing */
  bool user_triggers;    /* a trigger that is not ours may fire on our writes */
  bool temp_triggers;    /* this connection has triggers or block views that others lack */
  bool extra_columns;    /* dangky has columns that could show the order of inserts */
  bool conflict_clauses; /* lop or dangky declares ON CONFLICT */
  bool class_rowids;     /* lop has rowids that stay put during a call */
  IdColumn class_id;     /* lop.ma */
  IdColumn student_id;   /* dangky.sinh_vien */
  StudentKey *student_keys;
  BlockView *block_views;
} Schema;

static inline const char *schema_name(const Schema *schema, Role role) {
  return schema->names.of[role];
}

static inline bool schema_is_loaded(const Schema *schema) {
  return schema->loaded && schema->generation == schema->db->generation;
}

/*
** Runs a query that always has a row, as the first of a call. Until db_done() that row holds the
** snapshot open, and the schema is true of it. The query is `base` before enroll_init() and
** `ledger` after. A connection must always open with the same pair: SQLite preparing it again is
** how we learn for free that the schema has changed.
*/
PRIVATE sqlite3_stmt *schema_open(Schema *schema, const char *base, const char *ledger,
                                  const Param *params);

/* Runs a query, and is true unless the schema has changed since it was first prepared. */
PRIVATE bool schema_query_if_unchanged(Schema *schema, const char *sql, const Param *params,
                                       sqlite3_stmt **row);

/* Reads the schema afresh, unless it has users. The row returned holds the snapshot open until db_done(). */
PRIVATE sqlite3_stmt *schema_load(Schema *schema);

/* Reads only how class codes or student ids compare, which is safe while SQLite is preparing a statement. */
PRIVATE void schema_describe_class_id(Db *db, IdColumn *column);
PRIVATE void schema_describe_student_id(Db *db, IdColumn *column);

/* Refuses ids that no longer compare as their copies in the enroll_* tables do. */
PRIVATE void schema_require_same_ids(const Schema *schema);

/* False if a trigger on a table that we write calls a function which this connection lacks. */
PRIVATE bool schema_writes_compile(const Schema *schema);
PRIVATE void schema_free(Schema *schema);

#endif
