/* Days of the week, alone or in a list, in English or Vietnamese. */
#include "values/spelling.h"

enum { MONDAY = 2, SATURDAY = 7, SUNDAY = 8 };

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
static bool skip_vietnamese(Span *text, const char *name) {
  Span rest = *text;
  for (; *name; name++) {
    if (*name == ' ') {
      span_skip_spaces(&rest);
    } else if (!skip_letter(&rest, *name)) {
      return false;
    }
  }
  *text = rest;
  return true;
}

/* Each of the next two steps over one day and returns it, or else returns 0. */

static int take_vietnamese_day(Span *text, bool follows_a_day) {
  static const char *const names[] = {"hai", "ba", "tu", "nam", "sau", "bay", "chu nhat"};
  if (skip_vietnamese(text, "cn")) return SUNDAY;
  bool has_title = skip_vietnamese(text, "thu ");
  Span name = *text;
  /* Backwards, to try bảy before ba. */
  for (int day = SUNDAY; day >= MONDAY; day--) {
    if (!skip_vietnamese(text, names[day - MONDAY])) continue;
    bool is_english_tu =
        !has_title && !follows_a_day && span_skip(&name, "tu") && name.start == text->start;
    return is_english_tu ? 0 : day;
  }
  if (!has_title) skip_vietnamese(text, "t ");
  i64 day = 0;
  span_read_digits(text, &day);
  return day >= MONDAY && day <= SUNDAY ? (int)day : 0;
}

static int take_english_day(Span *text, bool follows_a_day) {
  /* Longer spellings come first. */
  static const struct {
    const char *name;
    int day;
  } names[] = {
      {"monday", 2},   {"tuesday", 3}, {"wednesday", 4}, {"thursday", 5}, {"friday", 6},
      {"saturday", 7}, {"sunday", 8},  {"thurs", 5},     {"thur", 5},     {"tues", 3},
      {"mon", 2},      {"tue", 3},     {"wed", 4},       {"thu", 5},      {"fri", 6},
      {"sat", 7},      {"sun", 8},     {"mo", 2},        {"tu", 3},       {"we", 4},
      {"th", 5},       {"fr", 6},      {"sa", 7},        {"su", 8},       {"m", 2},
      {"t", 3},        {"w", 4},       {"r", 5},         {"f", 6},        {"u", 8},
  };
  /* Where each day has one letter, SU is Saturday and Sunday. Elsewhere it is Sunday. */
  if (text->end - text->start == 2 && memcmp(text->start, "SU", 2) == 0) return 0;
  for (int i = 0; i < COUNT_OF(names); i++) {
    if (!span_skip(text, names[i].name)) continue;
    span_skip(text, ".");
    return names[i].day;
  }
  return follows_a_day && span_skip(text, "s") ? SATURDAY : 0;
}

/* A mask, or 0. A day given twice is refused: the second T of MTWTF is not Tuesday. */
static i64 read_day_list(Span text, int (*take_day)(Span *, bool)) {
  static const char *const separators[] = {",", ";", "/", "&", "+", "and", "và"};
  i64 days = 0;
  for (;;) {
    int day = take_day(&text, days != 0);
    if (!day || days >> day & 1) return 0;
    days |= 1 << day;
    if (span_is_used_up(text)) return days;
    for (int i = 0; i < COUNT_OF(separators) && !span_skip_separator(&text, separators[i]);) i++;
  }
}

/* No other range is read: M-W and 2-4-6 are as often lists. */
static bool is_working_week(Span text) {
  return take_english_day(&text, false) == MONDAY && span_skip_dash(&text) &&
         take_english_day(&text, false) == SATURDAY - 1 && text.start == text.end;
}

const char *spelling_read_days(Span text, i64 *days) {
  *days = read_day_list(text, take_vietnamese_day);
  if (!*days) *days = read_day_list(text, take_english_day);
  if (!*days && is_working_week(text)) *days = (1 << SATURDAY) - (1 << MONDAY);
  if (*days) return NULL;
  i64 number = 0;
  return span_read_digits(&text, &number) && span_is_used_up(text) && number < MONDAY
             ? "is ambiguous; write 2 (Monday) to 8 (Sunday), or the day's name"
             : "is not a day like Mon, Thứ 2, T2, CN or 2 to 8";
}

const char *spelling_read_day(Span text, i64 *day) {
  i64 days = 0;
  const char *problem = spelling_read_days(text, &days);
  if (problem) return problem;
  for (*day = MONDAY; !(days >> *day & 1);) ++*day;
  return days >> *day == 1 ? NULL : "is several days; write a row for each day";
}
