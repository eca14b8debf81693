/* Readers for the day, starts, ends and weeks of enroll_meeting. */
#include "values/spelling.h"

enum { MONDAY = 2, SUNDAY = 8, LAST_WEEK = 63, MINUTES_A_DAY = 24 * 60 };

/* A TEXT column stores the real 2.0 as "2.0". */
static bool is_used_up(Span text) {
  span_skip(&text, ".0");
  return text.start == text.end;
}

/* Steps over a separator and the spaces around it. */
static bool skip_separator(Span *text, const char *separator) {
  span_skip_spaces(text);
  bool found = span_skip(text, separator);
  span_skip_spaces(text);
  return found;
}

/* Steps over this letter in either case, bare or with the accents it has in a day's name. */
static bool skip_letter(Span *text, char letter) {
  static const char *const with_a[] = {"ă", "Ă", "á", "Á", "ả", "Ả", "â",
                                       "Â", "ậ", "Ậ", "ẩ", "Ẩ", 0};
  static const char *const with_u[] = {"ư", "Ư", "ứ", "Ứ", "ủ", "Ủ", 0};
  const char *const *accented = letter == 'a' ? with_a : letter == 'u' ? with_u : NULL;
  bool found = span_skip(text, (const char[]){letter, '\0'});
  while (!found && accented && *accented) found = span_skip(text, *accented++);
  /* Some keyboards write accents as combining marks, U+0300 to U+033F. */
  while (found && text->end - text->start >= 2 && (unsigned char)text->start[0] == 0xcc &&
         (text->start[1] & 0xc0) == 0x80) {
    text->start += 2;
  }
  return found;
}

/* A space in name stands for any spaces, or none. */
static bool is_vietnamese(Span text, const char *name) {
  for (; *name; name++) {
    if (*name == ' ') {
      span_skip_spaces(&text);
    } else if (!skip_letter(&text, *name)) {
      return false;
    }
  }
  return text.start == text.end;
}

static bool is_english(Span text, const char *name) {
  return span_skip(&text, name) && text.start == text.end;
}

const char *spelling_read_day(Span text, i64 *day) {
  static const struct {
    const char *english[2], *vietnamese[3];
  } days[] = {
      {{"mon", "monday"}, {"t 2", "thu 2", "thu hai"}},
      {{"tue", "tuesday"}, {"t 3", "thu 3", "thu ba"}},
      {{"wed", "wednesday"}, {"t 4", "thu 4", "thu tu"}},
      {{"thu", "thursday"}, {"t 5", "thu 5", "thu nam"}},
      {{"fri", "friday"}, {"t 6", "thu 6", "thu sau"}},
      {{"sat", "saturday"}, {"t 7", "thu 7", "thu bay"}},
      {{"sun", "sunday"}, {"cn", "thu 8", "chu nhat"}},
  };
  Span number = text;
  if (span_read_digits(&number, day) && is_used_up(number) && *day <= SUNDAY) {
    return *day >= MONDAY ? NULL
                          : "is ambiguous; write 2 (Monday) to 8 (Sunday), or the day's name";
  }
  for (int i = 0; i < COUNT_OF(days); i++) {
    *day = MONDAY + i;
    for (int j = 0; j < COUNT_OF(days[i].english); j++) {
      if (is_english(text, days[i].english[j])) return NULL;
    }
    for (int j = 0; j < COUNT_OF(days[i].vietnamese); j++) {
      if (is_vietnamese(text, days[i].vietnamese[j])) return NULL;
    }
  }
  return "is not a day like Mon, Thứ 2, T2, CN or 2 to 8";
}

/* What follows the hour in 9:20, 9:20:00, 9h20 and 9h. */
static bool read_minutes(Span text, i64 *minutes) {
  if (skip_separator(&text, "h")) {
    if (text.start == text.end) return true;
  } else if (!skip_separator(&text, ":")) {
    return false;
  }
  if (span_read_digits(&text, minutes) != 2) return false;
  if (skip_separator(&text, ":") && !span_skip(&text, "00")) return false;
  return text.start == text.end;
}

const char *spelling_read_time(Span text, i64 *minute) {
  const char *not_a_time = "is not a time like 09:20, 0920 or 9h20";
  i64 hours = 0, minutes = 0;
  int digits = span_read_digits(&text, &hours);
  if (digits == 0 || digits > 4) return not_a_time;
  if (digits > 2) {
    if (!is_used_up(text)) return not_a_time;
    minutes = hours % 100;
    hours /= 100;
  } else if (is_used_up(text)) {
    return "is ambiguous: it could be a period number; write a time like 09:20";
  } else if (!read_minutes(text, &minutes)) {
    return not_a_time;
  }
  *minute = hours * 60 + minutes;
  return minutes < 60 && *minute <= MINUTES_A_DAY ? NULL : not_a_time;
}

const char *spelling_read_weeks(Span text, i64 *weeks) {
  const char *not_weeks = "is not a list of weeks from 1 to 63 like 2-9,11-18";
  uint64_t mask = 0;
  do {
    i64 first = 0;
    span_read_digits(&text, &first);
    i64 last = first;
    if (skip_separator(&text, "-") || skip_separator(&text, "–")) span_read_digits(&text, &last);
    if (first < 1 || last < first || last > LAST_WEEK) return not_weeks;
    for (i64 week = first; week <= last; week++) mask |= (uint64_t)1 << week;
  } while (skip_separator(&text, ","));
  *weeks = (i64)mask;
  return is_used_up(text) ? NULL : not_weeks;
}
