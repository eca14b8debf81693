/* Capacities, credits, periods and weeks by position, as published timetables write them. */
#include "values/cell.h"
#include "values/fold.h"
#include "values/spelling.h"

/* 40(0) and 3(2-1-0-4) without the bracket, which gives the number enrolled or the hours. */
static Span cut_bracket(Span text) {
  const char *bracket = memchr(text.start, '(', (size_t)(text.end - text.start));
  if (!bracket || text.end[-1] != ')' || memchr(bracket, '\0', (size_t)(text.end - bracket)))
    return text;
  return span_trim((Span){text.start, bracket});
}

const char *cell_read_count(Span text, i64 *count) {
  Span rest = text = cut_bracket(text);
  i64 group = 0;
  bool grouped = span_read_digits(&rest, count) <= 3 && *count > 0;
  while (grouped && span_skip(&rest, ",")) {
    grouped = span_read_digits(&rest, &group) == 3 && *count * 1000 + group <= COUNT_MAX;
    *count = *count * 1000 + group;
  }
  return grouped && rest.start == rest.end ? NULL : span_read_count(text, count);
}

static Span take_number(Span *text) {
  Span number = *text;
  while (text->start < text->end && *text->start && strchr("0123456789.", *text->start)) {
    text->start++;
  }
  number.end = text->start;
  return number;
}

static bool is_credit_unit(Span text) {
  static const char *const units[] = {"hour", "hr",   "credit", "credit hour", "cr",
                                      "unit", "ects", "tc",     "tin chi"};
  char words[ID_SIZE];
  if (!name_words(text, words)) return false;
  for (int i = 0; i < COUNT_OF(units); i++) {
    Span rest = {words, words + strlen(words)};
    if (span_skip(&rest, units[i]) && (!*rest.start || strcmp(rest.start, "s") == 0)) return true;
  }
  return false;
}

const char *cell_read_credits(Span text, i64 *credits) {
  const char *not_credits = "is not a number like 3, 1.5 or 1 - 6, from 0 and under 1000000";
  Span rest = cut_bracket(text);
  i64 most = 0;
  if (span_read_credits(take_number(&rest), credits)) return not_credits;
  if (span_skip_dash(&rest) || span_skip_separator(&rest, "to") ||
      span_skip_separator(&rest, "or")) {
    if (span_read_credits(take_number(&rest), &most) || most < *credits) return not_credits;
  }
  return rest.start == rest.end || is_credit_unit(rest) ? NULL : not_credits;
}

/* Writes each run of bits as 3-4 or 7, or in JSON as [3,4] or [7,7]. The longest takes 248 bytes. */
static void write_runs(uint64_t mask, bool as_json, char plain[ID_SIZE]) {
  char *end = plain;
  if (as_json) *end++ = '[';
  for (int last = 1, runs = 0; last <= LAST_WEEK; last++) {
    if (!(mask >> last & 1)) continue;
    int first = last;
    while (last < LAST_WEEK && mask >> (last + 1) & 1) last++;
    if (runs++) *end++ = ',';
    const char *format = as_json ? "[%d,%d]" : first < last ? "%d-%d" : "%d";
    end += strlen(sqlite3_snprintf(ID_SIZE - (int)(end - plain), end, format, first, last));
  }
  if (as_json) *end++ = ']';
  *end = '\0';
}

static Span cut_period_title(Span text) {
  static const char *const titles[] = {"tiet", "period", "periods", "p"};
  Span title = {text.start, text.start};
  while (title.end < text.end && (*title.end < '0' || *title.end > '9')) title.end++;
  char words[ID_SIZE];
  if (!name_words(title, words)) return text;
  for (int i = 0; i < COUNT_OF(titles); i++) {
    if (strcmp(words, titles[i]) == 0) text.start = title.end;
  }
  return text;
}

const char *cell_read_periods(Span text, char plain[ID_SIZE]) {
  i64 periods = 0;
  text = cut_period_title(text);
  /* 7.30 is a time of day, and 7.0 is how a TEXT column stores the real 7. */
  const char *stop = memchr(text.start, '.', (size_t)(text.end - text.start));
  if ((stop && !span_is_used_up((Span){stop, text.end})) || spelling_read_weeks(text, &periods)) {
    return "is not a list of periods like 7-9";
  }
  write_runs((uint64_t)periods, true, plain);
  return NULL;
}

/* The nth character is n's last digit or an x for week n, and a space or a dash for none. */
static uint64_t read_positions(Span text) {
  uint64_t mask = 0;
  for (int position = 1; text.start < text.end; position++) {
    if (span_skip(&text, "x") ||
        span_skip(&text, (const char[]){(char)('0' + position % 10), '\0'})) {
      if (position > LAST_WEEK) return 0;
      mask |= (uint64_t)1 << position;
    } else if (!span_skip(&text, " ") && !span_skip(&text, "\xc2\xa0") && !span_skip(&text, "-") &&
               !span_skip(&text, ".") && !span_skip(&text, "_")) {
      return 0;
    }
  }
  return mask;
}

const char *cell_read_positions(Span text, char plain[ID_SIZE]) {
  uint64_t weeks = read_positions(text);
  write_runs(weeks, false, plain);
  return weeks ? NULL : "is not weeks by position, where the nth character stands for week n";
}

/* Consecutive periods, each written whole (8910) or as its last digit (890). */
static uint64_t read_period_run(Span text, int first, bool whole) {
  uint64_t mask = 0;
  for (int period = first; text.start < text.end; period++) {
    char digits[4];
    sqlite3_snprintf(sizeof digits, digits, "%d", whole ? period : period % 10);
    if (period > LAST_WEEK || !span_skip(&text, digits)) return 0;
    mask |= (uint64_t)1 << period;
  }
  return mask;
}

const char *cell_read_period_digits(Span text, char plain[ID_SIZE]) {
  enum { LATEST_FIRST = 20 };
  uint64_t periods = read_positions(text);
  text = cut_period_title(span_trim(text));
  for (int first = 1; !periods && first <= LATEST_FIRST; first++) {
    periods = read_period_run(text, first, false);
    if (!periods) periods = read_period_run(text, first, true);
  }
  write_runs(periods, true, plain);
  return periods ? NULL : "is not a run of periods like 67890";
}
