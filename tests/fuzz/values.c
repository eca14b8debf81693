/*
** Ids, days, times, weeks, instants, counts, credits, rule rows and JSON lists.
**
** A reader may refuse anything. What it accepts must mean what a second, lenient reading of the
** same text says: one that looks only at the numbers in it.
*/
#define _DEFAULT_SOURCE /* for timegm() */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "fuzz/fuzz.h"
#include "values/cell.h"
#include "values/fold.h"
#include "values/spelling.h"

#define DIGITS "0123456789"

static sqlite3 *handle;

/* The next run of digits, or 0 at the end of the text. */
static i64 next_number(const char **text) {
  char *end = NULL;
  i64 number = strtoll(*text + strcspn(*text, DIGITS), &end, 10);
  *text = end;
  return number;
}

static bool means_id(const char *text, sqlite3_value *meaning) {
  const char *id = (const char *)sqlite3_value_text(meaning), *spaces = " \t\n\v\f\r";
  size_t size = strlen(id);
  return size >= 1 && size <= 256 && strstr(text, id) && !strchr(spaces, id[0]) &&
         !strchr(spaces, id[size - 1]) && strncmp(id, "\xc2\xa0", 2) != 0;
}

static bool means_day(const char *text, sqlite3_value *meaning) {
  i64 day = sqlite3_value_int64(meaning);
  return day >= 2 && day <= 8 && (!strpbrk(text, DIGITS) || next_number(&text) == day);
}

static bool means_time(const char *text, sqlite3_value *meaning) {
  bool is_am = strpbrk(text, "aA"), is_pm = strpbrk(text, "pPcC");
  i64 hours = 0, minutes = 0;
  if (strspn(text + strcspn(text, DIGITS), DIGITS) > 2) {
    i64 first = next_number(&text);
    hours = first / 100;
    minutes = first % 100;
  } else {
    hours = next_number(&text);
    minutes = next_number(&text);
  }
  if (is_am || is_pm) hours = hours % 12 + (is_pm ? 12 : 0);
  return minutes < 60 && hours <= 24 && hours * 100 + minutes <= 2400 && next_number(&text) == 0 &&
         sqlite3_value_int64(meaning) == hours * 60 + minutes;
}

static bool means_weeks(const char *text, sqlite3_value *meaning) {
  uint64_t mask = 0;
  for (i64 first; (first = next_number(&text));) {
    size_t gap = strcspn(text, DIGITS ",.;");
    i64 last = text[gap] >= '0' && text[gap] <= '9' ? next_number(&text) : first;
    if (last < first || last > 63) return false;
    for (i64 week = first; week <= last; week++) mask |= (uint64_t)1 << week;
  }
  return mask && mask == (uint64_t)sqlite3_value_int64(meaning);
}

/* The first number, less its commas, or -1 after a minus sign. */
static double decimal(const char *text) {
  size_t start = strcspn(text, DIGITS "-"), size = 0;
  char number[64];
  for (text += start; *text && strchr(DIGITS ".,", *text) && size < sizeof number - 1; text++) {
    if (*text != ',') number[size++] = *text;
  }
  number[size] = '\0';
  return size ? strtod(number, NULL) : -1;
}

static bool means_count(const char *text, sqlite3_value *meaning) {
  return decimal(text) >= 0 && decimal(text) <= 1e9 &&
         sqlite3_value_double(meaning) == decimal(text);
}

static bool means_credits(const char *text, sqlite3_value *meaning) {
  double credits = sqlite3_value_double(meaning);
  return credits >= 0 && credits < 1e6 && fabs(credits - decimal(text)) < 1.01e-6;
}

static i64 iso_seconds(const char *text) {
  struct tm fields = {0};
  fields.tm_year = (int)next_number(&text) - 1900;
  fields.tm_mon = (int)next_number(&text) - 1;
  fields.tm_mday = (int)strtol((const char[]){text[1], text[2], '\0'}, NULL, 10);
  i64 seconds = timegm(&fields);
  const char *zone = strpbrk(text += 3, "Zz+-");
  if (!zone) return -1;
  for (int unit = 3600; unit > 0 && text + strcspn(text, DIGITS) < zone; unit /= 60) {
    seconds += unit * next_number(&text);
  }
  int sign = *zone == '-' ? -1 : 1;
  bool has_four_digits = strspn(zone + 1, DIGITS) == 4;
  i64 first = next_number(&zone);
  i64 minutes = has_four_digits ? first / 100 * 60 + first % 100 : first * 60 + next_number(&zone);
  return seconds - sign * minutes * 60;
}

/* A fraction of a second may round either way. */
static bool means_instant(const char *text, sqlite3_value *meaning) {
  i64 instant = sqlite3_value_int64(meaning), slack = strchr(text, '.') != NULL;
  i64 seconds = strchr(text, '-') ? iso_seconds(text) : next_number(&text);
  return instant >= 0 && instant <= 253402300799 && instant >= seconds &&
         instant <= seconds + slack;
}

static const struct {
  const char *name;
  bool (*means)(const char *text, sqlite3_value *meaning);
} kinds[] = {
    {"id", means_id},           {"day", means_day},     {"time", means_time},
    {"weeks", means_weeks},     {"count", means_count}, {"credits", means_credits},
    {"instant", means_instant},
};

/* Prepares `sql` the first time, and runs it with the input as ?1. */
static int step_with(sqlite3_stmt **statement, const char *sql, Input input) {
  if (!*statement && sqlite3_prepare_v2(handle, sql, -1, statement, NULL)) {
    bail_out("%s: %s", sql, sqlite3_errmsg(handle));
  }
  if (sqlite3_bind_text(*statement, 1, input.bytes, (int)input.size, SQLITE_TRANSIENT)) {
    bail_out("cannot bind");
  }
  return sqlite3_step(*statement);
}

static void read_value(int kind, Input input) {
  static sqlite3_stmt *statements[COUNT_OF(kinds)];
  char sql[400], *text = terminated(input);
  sqlite3_snprintf(sizeof sql, sql,
                   "SELECT enroll_parse(what, ?1), enroll_parse(what, ?1) IS"
                   " enroll_parse(what, char(160, 32) || ?1 || char(9)),"
                   " enroll_parse(what, CAST(?1 AS BLOB)) IS NULL FROM (SELECT %Q AS what)",
                   kinds[kind].name);
  expect(step_with(&statements[kind], sql, input) == SQLITE_ROW, "enroll_parse() never fails");
  sqlite3_stmt *row = statements[kind];
  expect(sqlite3_column_int(row, 1), "white space around a value does not matter");
  expect(sqlite3_column_int(row, 2), "a blob is refused");
  if (sqlite3_column_type(row, 0) != SQLITE_NULL) {
    expect(strlen(text) == input.size, "a NUL is refused");
    expect(kinds[kind].means(text, sqlite3_column_value(row, 0)), "a value means what it says");
  }
  expect(sqlite3_reset(row) == SQLITE_OK, "enroll_parse() never fails");
  free(text);
}

static void read_real(Input input) {
  static sqlite3_stmt *row;
  static const char sql[] =
      "SELECT enroll_parse('id', r) IS"
      " iif(abs(r) < 1 << 53 AND r = CAST(r AS INTEGER), CAST(CAST(r AS INTEGER) AS TEXT), NULL)"
      " AND coalesce(abs(enroll_parse('count', r) - r), 0) < 1e-5"
      " AND coalesce(abs(enroll_parse('credits', r) - r), 0) < 1.01e-6"
      " FROM (SELECT CAST(?1 AS REAL) AS r)";
  expect(step_with(&row, sql, input) == SQLITE_ROW && sqlite3_column_int(row, 0) &&
             sqlite3_reset(row) == SQLITE_OK,
         "a real means what it says");
}

static void read_rule_rows(Input input) {
  static sqlite3_stmt *row;
  static const char sql[] =
      "SELECT (enroll_problem('enroll_meeting', 'A', ?1, '7h', '9h', NULL) IS NULL)"
      " = (enroll_parse('day', ?1) IS NOT NULL),"
      " enroll_problem('enroll_section', 'A', 'B', NULL, NULL, ?1),"
      " enroll_problem('enroll_requisite', 'A', 'B', ?1),"
      " enroll_problem('enroll_window', ?1, NULL, ?1, ?1, ?1),"
      " enroll_problem('enroll_permit', 'SV', 'A', ?1, ?1, ?1), enroll_rule_id(?1), enroll_trim(?1)";
  expect(step_with(&row, sql, input) == SQLITE_ROW && sqlite3_column_int(row, 0) &&
             sqlite3_reset(row) == SQLITE_OK,
         "a rule table takes what enroll_parse() takes");
}

/* The database has no class, so nothing is ever written. */
static void read_list(Input input) {
  static sqlite3_stmt *row;
  int rc =
      step_with(&row, "SELECT enroll_all(?1, 'SV') = 'no_such_class' AND json_valid(?1)", input);
  if (rc == SQLITE_ROW) {
    expect(sqlite3_column_int(row, 0), "only JSON is taken for a list");
  } else {
    expect(sqlite3_strglob("enroll_all*", sqlite3_errmsg(handle)) == 0, "a bad list is explained");
  }
  expect(sqlite3_reset(row) == (rc == SQLITE_ROW ? SQLITE_OK : SQLITE_ERROR), "a list is read");
}

static Span whole(const char *text) {
  return (Span){text, text + strlen(text)};
}

/* SQLite's copy of a text has room to spare, which would hide a read past its end. */
static void read_in_place(Input input) {
  Span text = span_trim((Span){input.bytes, input.bytes + input.size});
  i64 number = 0;
  expect(spelling_read_day(text, &number) || number <= 8, "a day is in the week");
  expect(spelling_read_time(text, &number) || number <= 24 * 60, "a time is in the day");
  expect(spelling_read_weeks(text, &number) || !(number & 1), "there is no week 0");
  expect(spelling_read_days(text, &number) || (number && !(number & ~0x1fc)),
         "days are in the week");
  expect(cell_read_count(text, &number) || number <= COUNT_MAX, "a count is within its limit");
  expect(cell_read_credits(text, &number) || number >= 0, "credits are not negative");
  char plain[ID_SIZE], again[ID_SIZE];
  expect(cell_read_periods(text, plain) || plain[1] == '[', "a list has a period");
  expect(cell_read_period_digits(text, plain) || plain[1] == '[', "a run has a period");
  expect(cell_read_positions(text, plain) || !spelling_read_weeks(whole(plain), &number),
         "positions become a list of weeks");
  expect(cell_read_date(text, plain) ||
             (!cell_read_date(whole(plain), again) && !strcmp(plain, again)),
         "a date reads back as itself");
}

static void fold_twice(Input input) {
  char *text = terminated(input), once[ID_SIZE], twice[ID_SIZE];
  name_fold(text, once);
  name_fold(once, twice);
  expect(strcmp(once, twice) == 0, "a folded name folds to itself");
  expect(!name_words((Span){input.bytes, input.bytes + input.size}, once) ||
             strlen(once) <= input.size,
         "a name's words are no longer than it");
  free(text);
}

void fuzz_values(Input input) {
  static void (*const others[])(Input) = {read_real, read_rule_rows, read_list};
  if (!handle) {
    handle = open_database(":memory:", CREATE_OR_OPEN, "");
    must(handle, "SELECT enroll_init()");
  }
  int choice = take_choice(&input, COUNT_OF(kinds) + COUNT_OF(others));
  read_in_place(input);
  fold_twice(input);
  if (choice < COUNT_OF(kinds)) {
    read_value(choice, input);
  } else {
    others[choice - COUNT_OF(kinds)](input);
  }
}
