/* Readers for the starts, ends and weeks of enroll_meeting. */
#include "values/spelling.h"

enum { MINUTES_A_DAY = 24 * 60, NO_HALF = -1 };

/* Reads what is left of a time: am or pm as the hours to add, or nothing as NO_HALF. */
static bool read_half_of_day(Span text, int *half) {
  *half = NO_HALF;
  if (span_is_used_up(text)) return true;
  span_skip_spaces(&text);
  if (span_skip(&text, "SA")) { /* sáng and chiều, as a Vietnamese spreadsheet writes them */
    *half = 0;
  } else if (span_skip(&text, "CH")) {
    *half = 12;
  } else {
    *half = span_skip(&text, "a") ? 0 : span_skip(&text, "p") ? 12 : NO_HALF;
    span_skip(&text, ".");
    if (span_skip(&text, "m")) span_skip(&text, ".");
  }
  return *half != NO_HALF && text.start == text.end;
}

const char *spelling_read_time(Span text, i64 *minute) {
  const char *not_a_time = "is not a time like 09:20, 0920, 9h20 or 9:20am";
  i64 hours = 0, minutes = 0;
  int digits = span_read_digits(&text, &hours), half = NO_HALF;
  if (digits == 0 || digits > 4) return not_a_time;
  if (digits > 2) {
    minutes = hours % 100;
    hours /= 100;
  } else if (span_is_used_up(text)) {
    return "is ambiguous: it could be a period number; write a time like 09:20";
  } else if (span_skip_separator(&text, "h") || span_skip_separator(&text, "g")) {
    digits = span_read_digits(&text, &minutes);
    if (digits != 0 && digits != 2) return not_a_time;
  } else if (span_skip_separator(&text, ":")) {
    if (span_read_digits(&text, &minutes) != 2) return not_a_time;
  }
  if (span_skip_separator(&text, ":") && (digits > 2 || !span_skip(&text, "00"))) return not_a_time;
  if (!read_half_of_day(text, &half)) return not_a_time;
  if (half != NO_HALF) {
    if (hours < 1 || hours > 12) return not_a_time;
    hours = hours % 12 + half;
  }
  *minute = hours * 60 + minutes;
  return minutes < 60 && *minute <= MINUTES_A_DAY ? NULL : not_a_time;
}

/* A spreadsheet takes 2.30 for a number and saves it as 2.3. */
static bool may_have_lost_a_zero(Span text) {
  i64 first = 0, second = 0;
  return span_read_digits(&text, &first) && span_skip(&text, ".") &&
         span_read_digits(&text, &second) == 1 && text.start == text.end && second > 0 &&
         second * 10 > first && second * 10 <= LAST_WEEK;
}

const char *spelling_read_weeks(Span text, i64 *weeks) {
  const char *not_weeks = "is not a list of weeks from 1 to 63 like 2-9,11-18";
  if (may_have_lost_a_zero(text)) {
    return "is ambiguous: a spreadsheet may have dropped a last 0; separate weeks with commas";
  }
  uint64_t mask = 0;
  for (i64 least = 1;;) {
    i64 first = 0;
    span_read_digits(&text, &first);
    i64 last = first;
    if (span_skip_dash(&text)) span_read_digits(&text, &last);
    if (first < least || last < first || last > LAST_WEEK) return not_weeks;
    for (i64 week = first; week <= last; week++) mask |= (uint64_t)1 << week;
    if (span_is_used_up(text)) break;
    /* Weeks after a full stop must rise, which a date like 14.09 does not. */
    least = span_skip_separator(&text, ".") ? last + 1 : 1;
    if (least == 1 && !span_skip_separator(&text, ",") && !span_skip_separator(&text, ";")) {
      return not_weeks;
    }
  }
  *weeks = (i64)mask;
  return NULL;
}
