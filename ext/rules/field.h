/* The columns of the rule tables, and what each may hold. */
#ifndef ENROLL_FIELD_H
#define ENROLL_FIELD_H

#include "values/value.h"

typedef enum FieldType {
  FIELD_ID,
  FIELD_DAY,
  FIELD_TIME,
  FIELD_WEEKS,
  FIELD_INSTANT,
  FIELD_COUNT,
  FIELD_CREDITS,
  FIELD_FLAG,
  FIELD_KINDS,     /* 'BT,TN' */
  FIELD_REQUISITE, /* reads as a RequisiteKind */
  FIELD_ACTION,    /* reads as 0 for add, 1 for drop */
  FIELD_REFUSAL,
  FIELD_NOTE /* anything */
} FieldType;

typedef enum RequisiteKind {
  REQUISITE_PASSED,
  REQUISITE_TAKEN,
  REQUISITE_CONCURRENT
} RequisiteKind;

/* What NULL reads as. For weeks that is every bit. */
enum { FIELD_NULL = -1, FIELDS_MAX = 5 };

typedef struct Field {
  const char *name;
  FieldType type;
  bool optional;
  bool follows; /* must be later than the field before it */
} Field;

typedef struct RuleTable {
  const char *name;
  int width;
  Field fields[FIELDS_MAX];
} RuleTable;

typedef enum RuleTableId {
  TABLE_SECTION,
  TABLE_MEETING,
  TABLE_COURSE,
  TABLE_REQUISITE,
  TABLE_WINDOW,
  TABLE_RESERVE,
  TABLE_STUDENT,
  TABLE_RECORD,
  TABLE_PERMIT,
  TABLE_COUNT
} RuleTableId;

PRIVATE const RuleTable *rule_table(RuleTableId id);

/* Returns NULL, or what is wrong with the value. */
PRIVATE const char *field_read(Db *db, FieldType type, sqlite3_value *value, i64 *number);

/* Takes the next kind off a list like 'BT,TN'. False at the end. */
PRIVATE bool field_next_kind(Span *list, char kind[ID_SIZE]);

/*
** Reads a row's values, in the table's order, into numbers. Returns NULL, or a message that names
** the row and the value, which the caller frees.
*/
PRIVATE char *rule_row_problem(Db *db, const RuleTable *table, sqlite3_value **values,
                               i64 *numbers);

/* The same for a query's row, which starts with those values. */
PRIVATE char *stored_row_problem(Db *db, const RuleTable *table, sqlite3_stmt *row, i64 *numbers);

/* Reads a stored row, failing if it cannot be understood: a rule is never silently skipped. */
PRIVATE bool stored_row_read(Db *db, RuleTableId id, sqlite3_stmt *row, i64 *numbers);

#endif
