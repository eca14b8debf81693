/*
** Regular expressions for expected errors. Windows has no <regex.h>.
*/
#ifndef PATTERN_H
#define PATTERN_H

#include <stdbool.h>

/* Whether `pattern` occurs in `text`. Knows . [] [^] * + ? () | ^ $ \d and \ before punctuation. */
bool pattern_found(const char *pattern, const char *text);

#endif
