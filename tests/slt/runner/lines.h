/*
** A growing list of lines: a script, a record's SQL, or the rows of a result.
*/
#ifndef LINES_H
#define LINES_H

#include <stdbool.h>

typedef struct {
  char **line;
  int count;
} Lines;

/* Adds each line of `text`, without its line end. */
void lines_split(Lines *lines, const char *text);

/* Adds each line of a file; false if it cannot be read. */
bool lines_read(Lines *lines, const char *path);

/* Trims each line and reduces each run of spaces or tabs in it to one space. */
void lines_squeeze(Lines lines);

void lines_sort(Lines lines);
bool lines_equal(Lines left, Lines right);

/* The lines as one text, to be freed with sqlite3_free(). */
char *lines_join(Lines lines);

/* Prints them as TAP comments under a heading. */
void lines_show(const char *heading, Lines lines);

void lines_free(Lines lines);

#endif
