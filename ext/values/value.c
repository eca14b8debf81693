/* Reading ids, counts, credits and instants from SQL values. */
#include "values/value.h"

/* Past this a double no longer tells one whole number from the next. */
#define EXACT_REAL_MAX 9007199254740991.0

Span value_span(Db *db, sqlite3_value *value) {
  const char *text = sqlite3_value_type(value) == SQLITE_BLOB ? NULL : db_value_text(db, value);
  if (!text) text = "";
  return span_trim((Span){text, *text ? text + sqlite3_value_bytes(value) : text});
}

static const char *read_real_id(double real, char id[ID_SIZE]) {
  if (!(real >= -EXACT_REAL_MAX && real <= EXACT_REAL_MAX)) {
    return "is a real too large to be exact; pass it as text";
  }
  if (real != (double)(i64)real) return "is a fraction; pass text or a whole number";
  sqlite3_snprintf(ID_SIZE, id, "%lld", (i64)real);
  return NULL;
}

const char *value_read_id(Db *db, sqlite3_value *value, char id[ID_SIZE]) {
  id[0] = '\0';
  switch (sqlite3_value_type(value)) {
  case SQLITE_NULL:
    return "is NULL";
  case SQLITE_BLOB:
    return "is a blob; pass text or a whole number";
  case SQLITE_FLOAT:
    return read_real_id(sqlite3_value_double(value), id);
  default:
    break;
  }
  const char *text = db_value_text(db, value);
  if (!text) return "could not be read";
  Span span = span_trim((Span){text, text + sqlite3_value_bytes(value)});
  size_t length = (size_t)(span.end - span.start);
  if (length == 0) return "is empty";
  if (length > ID_MAX) return "is longer than 256 bytes";
  if (memchr(span.start, '\0', length)) return "contains a NUL character";
  memcpy(id, span.start, length);
  id[length] = '\0';
  return NULL;
}

/* Reads digits[.digits] as a whole part and millionths. */
static bool read_decimal(Span span, i64 *whole, i64 *millionths) {
  *millionths = 0;
  if (!span_read_digits(&span, whole)) return false;
  if (span_skip(&span, ".")) {
    i64 fraction = 0;
    int digits = span_read_digits(&span, &fraction);
    bool has_fraction = fraction != 0;
    for (; digits < 6; digits++) fraction *= 10;
    for (; digits > 6; digits--) fraction /= 10;
    *millionths = larger(fraction, has_fraction);
  }
  return span.start == span.end;
}

/* In Vietnam 1.000 is a thousand. */
static bool may_mean_thousands(Span text) {
  i64 number = 0;
  return span_read_digits(&text, &number) <= 3 && number > 0 && span_skip(&text, ".") &&
         span_read_digits(&text, &number) == 3;
}

const char *span_read_count(Span span, i64 *count) {
  i64 millionths = 0;
  if (may_mean_thousands(span)) return "may mean thousands; write it with no separator";
  if (read_decimal(span, count, &millionths) && !millionths && *count <= COUNT_MAX) return NULL;
  return "is not a whole number from 0 to 1000000000";
}

const char *span_read_credits(Span span, i64 *credits) {
  i64 whole = 0, millionths = 0;
  if (!read_decimal(span, &whole, &millionths) || whole >= 1000000) {
    return "is not a number like 3 or 1.5, from 0 and under 1000000";
  }
  *credits = whole * CREDIT + millionths;
  return NULL;
}

const char *value_read_count(Db *db, sqlite3_value *value, i64 *count) {
  return span_read_count(value_span(db, value), count);
}

const char *value_read_credits(Db *db, sqlite3_value *value, i64 *credits) {
  return span_read_credits(value_span(db, value), credits);
}

/* Takes Z, +07:00, +0700 or +07 off the end of a time of day, as seconds east of Greenwich. */
static bool cut_zone(Span *time, i64 *offset) {
  Span zone = *time;
  while (zone.start < zone.end && !strchr("Zz+-", *zone.start)) zone.start++;
  time->end = zone.start;
  *offset = 0;
  if (span_skip(&zone, "Z")) return zone.start == zone.end;
  int sign = span_skip(&zone, "-") ? -1 : span_skip(&zone, "+");
  i64 hours = 0, minutes = 0;
  int digits = span_read_digits(&zone, &hours);
  if (digits == 4) {
    minutes = hours % 100;
    hours /= 100;
  } else if (digits != 2 || (span_skip(&zone, ":") && span_read_digits(&zone, &minutes) != 2)) {
    return false;
  }
  *offset = sign * (hours * 3600 + minutes * 60);
  return zone.start == zone.end && hours <= 14 && minutes < 60;
}

static const char *read_iso_instant(Db *db, Span span, i64 *seconds) {
  enum { DATE_LENGTH = 10, LONGEST = 48 };
  const char *not_a_time = "is not Unix seconds or a time like 2027-01-04T08:00:00+07:00";
  if (span.end - span.start < DATE_LENGTH || span.end - span.start > LONGEST) return not_a_time;
  Span time = {span.start + DATE_LENGTH, span.end};
  i64 offset = 0;
  bool has_zone = cut_zone(&time, &offset);
  if (!has_zone && time.end != span.end) return not_a_time;

  /* SQLite takes 31 February for a day in March, so the date must survive a round trip. */
  char local[LONGEST + 1];
  sqlite3_snprintf(sizeof local, local, "%.*s", (int)(time.end - span.start), span.start);
  sqlite3_stmt *row =
      db_query(db,
               "SELECT strftime('%s', upper(?1)) WHERE strftime('%s', upper(?1))"
               " IS NOT NULL AND date(substr(?1, 1, 10), '+0 days') = substr(?1, 1, 10)",
               PARAMS(as_text(local)));
  if (!row) return not_a_time;
  *seconds = sqlite3_column_int64(row, 0) - offset;
  db_done(db, row);
  return has_zone ? NULL : "has no time zone, so it is ambiguous; add one, such as Z or +07:00";
}

static bool is_date(i64 year, i64 month, i64 day) {
  return year >= 2000 && year < 2100 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/* 20270104, 04012027, 202701040800, or a count of days: as seconds, all far from our time. */
static bool looks_like_date(i64 number, bool has_fraction) {
  if (has_fraction) return number < 100000000;
  if (number > 99999999999LL) number /= 10000;
  return is_date(number / 10000, number / 100 % 100, number % 100) ||
         is_date(number % 10000, number / 10000 % 100, number / 1000000);
}

const char *value_read_instant(Db *db, sqlite3_value *value, i64 *seconds) {
  i64 millionths = 0;
  if (!read_decimal(value_span(db, value), seconds, &millionths)) {
    const char *problem = read_iso_instant(db, value_span(db, value), seconds);
    if (problem) return problem;
  } else if (looks_like_date(*seconds, millionths)) {
    return "could be a date with no time zone, so it is ambiguous; write 2027-01-04T08:00:00+07:00";
  }
  return *seconds >= 0 && *seconds <= INSTANT_MAX
             ? NULL
             : "is outside the years 1970 to 9999; give seconds, not milliseconds";
}

const char *value_show(Db *db, sqlite3_value *value, Shown *shown) {
  int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL) return "NULL";
  if (type == SQLITE_BLOB) return "(a blob)";
  sqlite3_snprintf(sizeof shown->text, shown->text, type == SQLITE_TEXT ? "'%!.60s'" : "%s",
                   db_value_text(db, value));
  return shown->text;
}

void id_copy(char id[ID_SIZE], const char *text) {
  size_t length = text ? strnlen(text, ID_MAX) : 0;
  if (length) memcpy(id, text, length);
  id[length] = '\0';
}
