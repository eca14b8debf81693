/*
** A backtracking matcher over bytes, working straight from the pattern's text.
*/
#include "pattern.h"

#include <ctype.h>
#include <string.h>

/* What is left to match: this stretch of the pattern, then the next. */
typedef struct Rest {
  const char *from, *to;
  const char *repeat_at; /* set while `from` is a repeat: where in the text its last turn began */
  const struct Rest *next;
} Rest;

static const char *atom_end(const char *atom) {
  const char *at = atom + 1;
  if (*atom == '\\') return *at ? at + 1 : at;
  if (*atom != '[' && *atom != '(') return at;
  char closer = *atom == '[' ? ']' : ')';
  while (*at && *at != closer) at = closer == ')' || *at == '\\' ? atom_end(at) : at + 1;
  return *at ? at + 1 : at;
}

static bool byte_matches(const char *atom, const char *end, char byte) {
  if (*atom == '.') return true;
  if (*atom == '\\') return atom[1] == 'd' ? isdigit((unsigned char)byte) : atom[1] == byte;
  if (*atom != '[') return *atom == byte;
  bool negated = atom[1] == '^', found = false;
  for (const char *at = atom + 1 + negated; at < end - 1; at++) {
    if (*at == '\\') {
      found |= byte_matches(at, end, byte);
      at++;
    } else if (at[1] == '-' && at + 2 < end - 1) {
      found |= at[0] <= byte && byte <= at[2];
      at += 2;
    } else {
      found |= *at == byte;
    }
  }
  return found != negated;
}

static bool match(const Rest *rest, const char *start, const char *text);

static bool match_choice(Rest choices, const char *start, const char *text) {
  for (const char *at = choices.from;; at = atom_end(at)) {
    if (at < choices.to && *at != '|') continue;
    if (match(&(Rest){choices.from, at, NULL, choices.next}, start, text)) return true;
    if (at >= choices.to) return false;
    choices.from = at + 1;
  }
}

static bool match_atom(const char *atom, const Rest *then, const char *start, const char *text) {
  const char *end = atom_end(atom);
  if (*atom == '(') return match_choice((Rest){atom + 1, end - 1, NULL, then}, start, text);
  if (*atom == '^') return text == start && match(then, start, text);
  if (*atom == '$') return !*text && match(then, start, text);
  return *text && byte_matches(atom, end, *text) && match(then, start, text + 1);
}

static bool match(const Rest *rest, const char *start, const char *text) {
  if (!rest) return true;
  if (rest->from >= rest->to) return match(rest->next, start, text);
  const char *end = atom_end(rest->from);
  bool counted = end < rest->to && strchr("*+?", *end);
  Rest after = {end + counted, rest->to, NULL, rest->next};
  if (!counted) return match_atom(rest->from, &after, start, text);

  if ((*end != '+' || rest->repeat_at) && match(&after, start, text)) return true;
  if (rest->repeat_at == text) return false;
  Rest again = {rest->from, rest->to, text, rest->next};
  return match_atom(rest->from, *end == '?' ? &after : &again, start, text);
}

bool pattern_found(const char *pattern, const char *text) {
  Rest whole = {pattern, pattern + strlen(pattern), NULL, NULL};
  for (const char *at = text;; at++) {
    if (match_choice(whole, text, at)) return true;
    if (!*at) return false;
  }
}
