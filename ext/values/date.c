/* Calendar dates as spreadsheets save them. */
#include "values/cell.h"

static const char not_a_date[] = "is not a date like 2026-09-07, 07/09/2026 or 7 Sep 2026";

static int days_in_month(i64 year, i64 month) {
  bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return month == 2 ? 28 + is_leap : 30 + (int)((month + month / 8) % 2);
}

static const char *write_date(i64 year, i64 month, i64 day, char plain[ID_SIZE]) {
  if (year < 1970 || year > 9999 || month < 1 || month > 12 || day < 1 ||
      day > days_in_month(year, month)) {
    return not_a_date;
  }
  sqlite3_snprintf(ID_SIZE, plain, "%lld-%02lld-%02lld", year, month, day);
  return NULL;
}

/* A cell that lost its date format holds a count of days. Those of 2000 to 2099 are read. */
static const char *write_serial_date(i64 serial, char plain[ID_SIZE]) {
  enum { BEFORE_2000 = 36525, CENTURY = 36525 };
  i64 day = serial - BEFORE_2000, year = 2000, month = 1;
  if (day > CENTURY) return not_a_date;
  while (day > days_in_month(year, month)) {
    day -= days_in_month(year, month);
    year += month / 12;
    month = month % 12 + 1;
  }
  return write_date(year, month, day, plain);
}

/* One of a date's three parts. */
typedef struct DatePart {
  i64 number;
  int digits; /* 0 for a month's name */
} DatePart;

static bool take_date_part(Span *text, DatePart *part) {
  static const char *const months[][2] = {
      {"jan", "uary"},   {"feb", "ruary"}, {"mar", "ch"},    {"apr", "il"},
      {"may", ""},       {"jun", "e"},     {"jul", "y"},     {"aug", "ust"},
      {"sep", "tember"}, {"oct", "ober"},  {"nov", "ember"}, {"dec", "ember"},
  };
  part->digits = span_read_digits(text, &part->number);
  for (int i = 0; !part->digits && i < COUNT_OF(months); i++) {
    if (!span_skip(text, months[i][0])) continue;
    span_skip(text, months[i][1]);
    part->number = i + 1;
    return true;
  }
  return part->digits > 0;
}

static bool is_midnight(Span text) {
  span_skip_separator(&text, "T");
  while (span_skip(&text, "0") || span_skip(&text, ":")) continue;
  return text.start == text.end;
}

static const char *read_date(Span text, bool day_first, char plain[ID_SIZE]) {
  DatePart parts[3];
  for (int i = 0; i < COUNT_OF(parts); i++) {
    if (!take_date_part(&text, &parts[i])) return not_a_date;
    if (i == 0 && span_is_used_up(text)) {
      i64 number = parts[0].number;
      return parts[0].digits == 8
                 ? write_date(number / 10000, number / 100 % 100, number % 100, plain)
                 : write_serial_date(number, plain);
    }
    if (i < 2 && !span_skip_dash(&text) && !span_skip_separator(&text, "/") &&
        !span_skip_separator(&text, ".")) {
      span_skip_separator(&text, ",");
    }
  }
  if (!is_midnight(text)) return not_a_date;
  if (parts[0].digits == 4 && parts[2].digits) {
    return write_date(parts[0].number, parts[1].number, parts[2].number, plain);
  }
  if (!parts[0].digits || !parts[1].digits) day_first = parts[0].digits > 0;
  if (!parts[!day_first].digits) return not_a_date;
  i64 year = parts[2].number + (parts[2].digits == 2 ? 2000 : 0);
  return write_date(year, parts[day_first].number, parts[!day_first].number, plain);
}

const char *cell_read_day_first(Span text, char plain[ID_SIZE]) {
  return read_date(text, true, plain);
}

const char *cell_read_month_first(Span text, char plain[ID_SIZE]) {
  return read_date(text, false, plain);
}

const char *cell_read_date(Span text, char plain[ID_SIZE]) {
  char other[ID_SIZE];
  if (read_date(text, true, plain)) return read_date(text, false, plain);
  return read_date(text, false, other) || strcmp(plain, other) == 0
             ? NULL
             : "is ambiguous: it could have the day or the month first";
}
