/* What the user's two tables look like, and SQL fitted to them. */
#ifndef ENROLL_SCHEMA_H
#define ENROLL_SCHEMA_H

#include "db/arena.h"

typedef enum Affinity {
  AFFINITY_NONE,
  AFFINITY_TEXT,
  AFFINITY_NUMERIC,
  AFFINITY_INTEGER,
  AFFINITY_REAL
} Affinity;

/* How the ids in one column compare. */
typedef struct IdColumn {
  Affinity affinity;
  char *collation;
  bool ignores_case; /* NOCASE */
  bool foldable;     /* BINARY or NOCASE, so C can tell which texts are equal */
} IdColumn;

typedef struct Schema {
  Db *db;
  bool loaded;
  unsigned generation;   /* db->generation when the facts below were read */
  Arena arena;           /* db->words */
  bool initialised;      /* enroll_init() has run */
  bool user_triggers;    /* a trigger that is not ours may fire on our writes */
  bool temp_triggers;    /* this connection has triggers that others lack */
  bool extra_columns;    /* dangky has columns that could show the order of inserts */
  bool conflict_clauses; /* a base table declares ON CONFLICT */
  bool foreign_keys;     /* dangky declares some */
  bool class_rowids;     /* lop has rowids that stay put during a call */
  IdColumn class_id;     /* lop.ma */
  IdColumn student_id;   /* dangky.sinh_vien */
} Schema;

/*
** Runs a query that always has a row, as the first of a call. Until db_done() that row holds the
** snapshot open, and db->schema is true of it. The query is `base` before enroll_init() and
** `ledger` after. A connection must always open with the same pair: SQLite preparing it again is
** how we learn for free that the schema has changed.
*/
PRIVATE sqlite3_stmt *schema_open(Schema *schema, const char *base, const char *ledger,
                                  const Param *params);

/* Runs a query, and is true unless the schema has changed since it was first prepared. */
PRIVATE bool schema_query_if_unchanged(Schema *schema, const char *sql, const Param *params,
                                       sqlite3_stmt **row);

/* Reads db->schema afresh. The row returned holds the snapshot open until db_done(). */
PRIVATE sqlite3_stmt *schema_load(Schema *schema);

/* Reads only how lop.ma compares, which is safe while SQLite is preparing a statement. */
PRIVATE void schema_describe_class_id(Db *db, IdColumn *column);

/* Refuses ids that no longer compare as their copies in the enroll_* tables do. */
PRIVATE void schema_require_same_ids(const Schema *schema);

static inline bool schema_is_loaded(const Schema *schema) {
  return schema->loaded && schema->generation == schema->db->generation;
}

PRIVATE void schema_free(Schema *schema);

/* Fails if a foreign key on dangky.sinh_vien would refuse this student a seat. */
PRIVATE void schema_require_parent(const Schema *schema, const char *student);

/* False if a trigger on a table that we write calls a function which this connection lacks. */
PRIVATE bool schema_writes_compile(const Schema *schema);

PRIVATE void schema_define_words(Schema *schema);
PRIVATE void schema_append_type(sqlite3_str *sql, const IdColumn *column);

#endif
