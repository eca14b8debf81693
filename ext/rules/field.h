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
  FIELD_CLASS,
  FIELD_STUDENT,
  FIELD_COURSE,
  FIELD_COHORT,
  FIELD_POOL,
  FIELD_NAME,      /* a kind or a term */
  FIELD_KINDS,     /* 'BT,TN' */
  FIELD_COURSES,   /* 'STAT1 or STAT2' */
  FIELD_REQUISITE, /* reads as a RequisiteKind */
  FIELD_ACTION,    /* reads as an Action */
  FIELD_REFUSAL,   /* reads as an Outcome */
  FIELD_NOTE       /* anything */
} FieldType;

typedef enum RequisiteKind {
  REQUISITE_PASSED,
  REQUISITE_TAKEN,
  REQUISITE_CONCURRENT
} RequisiteKind;

typedef enum Action { ACTION_ADD, ACTION_DROP } Action;

/* What NULL reads as. For weeks that is every bit. */
enum { FIELD_NULL = -1 };

typedef struct Field {
  const char *name;
  FieldType type;
  bool optional;
  bool follows; /* must be later than the field before it */
} Field;

#define NEEDS(column, kind)                                                                        \
  { .name = (column), .type = (kind) }
#define MAYBE(column, kind)                                                                        \
  { .name = (column), .type = (kind), .optional = true }

/* The column's declared type, as a template. */
PRIVATE const char *field_declaration(FieldType type);

/* Whether it holds one id or name. */
PRIVATE bool field_is_id(FieldType type);

/* Returns NULL, or what is wrong with the value. */
PRIVATE const char *field_read(Db *db, FieldType type, sqlite3_value *value, i64 *number);

/* Takes the next item off a list of FIELD_KINDS or FIELD_COURSES. False at the end. */
PRIVATE bool field_next_item(FieldType type, Span *list, char item[ID_SIZE]);

#endif
