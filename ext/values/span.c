/* Scanning text. White space is Unicode's, plus the zero-width space and the byte-order mark. */
#include "values/value.h"

static bool is_wide_space(const unsigned char *bytes) {
  if ((bytes[0] & 0xf0) != 0xe0 || (bytes[1] & 0xc0) != 0x80 || (bytes[2] & 0xc0) != 0x80) {
    return false;
  }
  unsigned code = (bytes[0] & 0x0fU) << 12 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU);
  return (code >= 0x2000 && code <= 0x200b) || code == 0x1680 || code == 0x2028 || code == 0x2029 ||
         code == 0x202f || code == 0x205f || code == 0x3000 || code == 0xfeff;
}

/* Whether exactly these bytes are one character of white space. */
static bool is_space(const char *text, int size) {
  const unsigned char *bytes = (const unsigned char *)text;
  if (size == 1) return bytes[0] == ' ' || (bytes[0] >= '\t' && bytes[0] <= '\r');
  if (size == 2) return bytes[0] == 0xc2 && (bytes[1] == 0xa0 || bytes[1] == 0x85);
  return is_wide_space(bytes);
}

/* The size of the space at one end of the span, or 0. */
static int space_size(Span span, bool at_end) {
  for (int size = 1; size <= 3 && size <= span.end - span.start; size++) {
    const char *text = at_end ? span.end - size : span.start;
    if (is_space(text, size)) return size;
    if ((unsigned char)*text < 0x80) break;
  }
  return 0;
}

void span_skip_spaces(Span *span) {
  for (int size; (size = space_size(*span, false)) > 0;) span->start += size;
}

Span span_trim(Span span) {
  span_skip_spaces(&span);
  for (int size; (size = space_size(span, true)) > 0;) span.end -= size;
  return span;
}

bool span_skip(Span *span, const char *prefix) {
  int length = (int)strlen(prefix);
  if (span->end - span->start < length || sqlite3_strnicmp(span->start, prefix, length) != 0) {
    return false;
  }
  span->start += length;
  return true;
}

int span_read_digits(Span *span, i64 *number) {
  int digits = 0;
  for (*number = 0; digits < 18 && span->start < span->end; digits++, span->start++) {
    if (*span->start < '0' || *span->start > '9') break;
    *number = *number * 10 + (*span->start - '0');
  }
  return digits;
}

bool span_skip_separator(Span *span, const char *separator) {
  span_skip_spaces(span);
  bool found = span_skip(span, separator);
  span_skip_spaces(span);
  return found;
}

bool span_skip_dash(Span *span) {
  return span_skip_separator(span, "-") || span_skip_separator(span, "–") ||
         span_skip_separator(span, "—");
}

bool span_is_used_up(Span span) {
  span_skip(&span, ".0");
  return span.start == span.end;
}
