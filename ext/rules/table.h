/*
** The descriptor of a rule table. From it alone the table is created, given its triggers, checked
** as rows arrive, loaded into the catalog and audited.
*/
#ifndef ENROLL_TABLE_H
#define ENROLL_TABLE_H

#include "rules/field.h"

enum { FIELDS_MAX = 6 };

/* A stored row, with each cell read. */
typedef struct RuleRow {
  sqlite3_stmt *cells;
  i64 numbers[FIELDS_MAX]; /* as field_read() gives them, or FIELD_NULL */
} RuleRow;

struct Catalog;

/*
** The first field is the row's subject: a class, a course, a pool or a student. The rows about a
** subject are handed to load() when a call first meets it, with its Section, Course, Pool or
** Profile. They come last first, so that pushing each on a list leaves the list in order.
*/
typedef struct RuleTable {
  const char *name;
  int since; /* the format that brought it */
  Field fields[FIELDS_MAX];
  const char *unique;       /* columns that no two rows share, or NULL */
  const char *index, *on;   /* an index's name and columns, or NULL */
  const char *order;        /* of a subject's rows; NULL for the order of arrival */
  const char *after_change; /* more SQL for its triggers, about the {row} that came or went */
  void (*load)(struct Catalog *catalog, void *subject, const RuleRow *row); /* or NULL */
} RuleTable;

static inline FieldType rule_table_subject(const RuleTable *table) {
  return table->fields[0].type;
}

PRIVATE int rule_table_width(const RuleTable *table);

/*
** Reads a new row's values, in the table's order, into numbers. Returns NULL, or a message that
** names the row and the value, which the caller frees.
*/
PRIVATE char *rule_row_problem(Db *db, const RuleTable *table, sqlite3_value **values,
                               i64 *numbers);

/* The same for row->cells, which start with those values. */
PRIVATE char *stored_row_problem(Db *db, const RuleTable *table, RuleRow *row);

/* Reads a stored row, failing if it cannot be understood: a rule is never silently skipped. */
PRIVATE bool stored_row_read(Db *db, const RuleTable *table, RuleRow *row);

#endif
