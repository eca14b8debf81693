/* Days, times of day and weeks as registrars type them. Each returns NULL, or what is wrong. */
#ifndef ENROLL_SPELLING_H
#define ENROLL_SPELLING_H

#include "values/value.h"

enum { LAST_WEEK = 63 };

/* 2 is Monday and 8 is Sunday. */
PRIVATE const char *spelling_read_day(Span text, i64 *day);

/* One day or several, like MWF. Bit n stands for day n. */
PRIVATE const char *spelling_read_days(Span text, i64 *days);
PRIVATE const char *spelling_read_time(Span text, i64 *minute);

/* Bit n stands for week n. */
PRIVATE const char *spelling_read_weeks(Span text, i64 *weeks);

#endif
