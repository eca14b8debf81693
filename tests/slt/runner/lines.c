/*
** A growing list of lines: a script, a record's SQL, or the rows of a result.
*/
#include "lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

void lines_split(Lines *lines, const char *text) {
  do {
    int length = (int)strcspn(text, "\n");
    int kept = length - (length > 0 && text[length - 1] == '\r');
    lines->line = allocated(realloc(lines->line, (lines->count + 1) * sizeof *lines->line));
    lines->line[lines->count++] = allocated(sqlite3_mprintf("%.*s", kept, text));
    text += length;
  } while (*text++);
}

bool lines_read(Lines *lines, const char *path) {
  char *text = read_text_file(path);
  if (!text) return false;
  lines_split(lines, text);
  sqlite3_free(text);
  return true;
}

void lines_squeeze(Lines lines) {
  for (int i = 0; i < lines.count; i++) {
    char *out = lines.line[i];
    for (const char *in = out + strspn(out, " \t"); *in;) {
      size_t gap = strspn(in, " \t");
      in += gap;
      if (*in) *out++ = gap ? ' ' : *in++;
    }
    *out = 0;
  }
}

static int compare(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

void lines_sort(Lines lines) {
  if (lines.count) qsort(lines.line, lines.count, sizeof *lines.line, compare);
}

bool lines_equal(Lines left, Lines right) {
  if (left.count != right.count) return false;
  for (int i = 0; i < left.count; i++)
    if (strcmp(left.line[i], right.line[i]) != 0) return false;
  return true;
}

char *lines_join(Lines lines) {
  char *text = allocated(sqlite3_mprintf(""));
  for (int i = 0; i < lines.count; i++)
    text = allocated(sqlite3_mprintf("%z%s%s", text, i ? "\n" : "", lines.line[i]));
  return text;
}

void lines_show(const char *heading, Lines lines) {
  printf("#   %s:\n", heading);
  for (int i = 0; i < lines.count; i++) printf("#     %s\n", lines.line[i]);
}

void lines_free(Lines lines) {
  for (int i = 0; i < lines.count; i++) sqlite3_free(lines.line[i]);
  free(lines.line);
}
