/*
** Values as people type them. Each reader returns NULL on success, or else what is wrong, worded to
** follow the name of the value: "lop" "is empty".
*/
#ifndef ENROLL_VALUE_H
#define ENROLL_VALUE_H

#include "db/db.h"

enum { ID_MAX = 256, ID_SIZE = ID_MAX + 1 };

/* Credits are added up in millionths, so that 0.1 + 0.2 is no more than 0.3. */
enum { CREDIT = 1000000 };

#define COUNT_MAX 1000000000LL
#define INSTANT_MAX 253402300799LL /* the end of the year 9999 */

/* A stretch of UTF-8 text, not NUL-terminated. */
typedef struct Span {
  const char *start, *end;
} Span;

PRIVATE Span span_trim(Span span);
PRIVATE void span_skip_spaces(Span *span);

/* Steps over prefix, in any ASCII case, if the span starts with it. */
PRIVATE bool span_skip(Span *span, const char *prefix);

/* These step over the spaces around it too, and over those before it even if it is not there. */
PRIVATE bool span_skip_separator(Span *span, const char *separator);
PRIVATE bool span_skip_dash(Span *span);

/* Whether nothing is left of a whole number. A TEXT column stores the real 2.0 as "2.0". */
PRIVATE bool span_is_used_up(Span span);

/* Reads up to 18 digits and returns how many there were. */
PRIVATE int span_read_digits(Span *span, i64 *number);

PRIVATE const char *span_read_count(Span span, i64 *count);
PRIVATE const char *span_read_credits(Span span, i64 *credits);

/* The value as text, trimmed. Empty for NULL and for a blob. */
PRIVATE Span value_span(Db *db, sqlite3_value *value);

PRIVATE const char *value_read_id(Db *db, sqlite3_value *value, char id[ID_SIZE]);
PRIVATE const char *value_read_count(Db *db, sqlite3_value *value, i64 *count);
PRIVATE const char *value_read_credits(Db *db, sqlite3_value *value, i64 *credits);
PRIVATE const char *value_read_instant(Db *db, sqlite3_value *value, i64 *seconds);

/* The value as an SQL literal, cut short if it is long, for a message. */
typedef struct Shown {
  char text[ID_SIZE];
} Shown;

PRIVATE const char *value_show(Db *db, sqlite3_value *value, Shown *shown);

/* Copies text, which may be NULL or too long, into an id. */
PRIVATE void id_copy(char id[ID_SIZE], const char *text);

#endif
