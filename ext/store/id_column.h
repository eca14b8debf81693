/* How the ids in one column of a table compare. */
#ifndef ENROLL_ID_COLUMN_H
#define ENROLL_ID_COLUMN_H

#include "db/db.h"

typedef enum Affinity {
  AFFINITY_NONE,
  AFFINITY_TEXT,
  AFFINITY_NUMERIC,
  AFFINITY_INTEGER,
  AFFINITY_REAL
} Affinity;

typedef struct IdColumn {
  Affinity affinity;
  char *collation;
  bool ignores_case; /* NOCASE */
  bool foldable;     /* BINARY or NOCASE, so C can tell which texts are equal */
} IdColumn;

/* 7, 07 and 7.0 are one id in such a column. */
static inline bool id_column_is_numeric(const IdColumn *column) {
  return column->affinity != AFFINITY_NONE && column->affinity != AFFINITY_TEXT;
}

/* Fails unless main has such a column. column starts zeroed, and may be NULL to check only. */
PRIVATE void id_column_describe(Db *db, const char *table, const char *name, IdColumn *column);

/* A column type that compares the same way, for the caller to free. */
PRIVATE char *id_column_type(Db *db, const IdColumn *column);

/* Makes the id, which may be NULL, a function's result. A numeric column gives its ids as numbers. */
PRIVATE void id_column_return(sqlite3_context *context, const IdColumn *column, const char *id);

#endif
