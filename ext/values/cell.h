/*
** What only a spreadsheet's cell says, for the import recipes to turn into rule rows. Each reader
** returns NULL and writes the plain form, or else returns what is wrong.
*/
#ifndef ENROLL_CELL_H
#define ENROLL_CELL_H

#include "values/value.h"

/* cell.c */

PRIVATE const char *cell_read_count(Span text, i64 *count);     /* 40(0), 1,200 */
PRIVATE const char *cell_read_credits(Span text, i64 *credits); /* 3 hours., 1 - 6 */

/* Periods, as a JSON array of [first, last]: from a list like 7-9, or from digits like 67890. */
PRIVATE const char *cell_read_periods(Span text, char plain[ID_SIZE]);
PRIVATE const char *cell_read_period_digits(Span text, char plain[ID_SIZE]);

/* '  34  7' is 3-4,7. The text must not have been trimmed. */
PRIVATE const char *cell_read_positions(Span text, char plain[ID_SIZE]);

/* date.c. Each writes 2026-09-07. The first refuses a date that the other two read differently. */

PRIVATE const char *cell_read_date(Span text, char plain[ID_SIZE]);
PRIVATE const char *cell_read_day_first(Span text, char plain[ID_SIZE]);
PRIVATE const char *cell_read_month_first(Span text, char plain[ID_SIZE]);

#endif
