/*
** One `statement` or `query` record: running it and judging what came back.
*/
#ifndef RECORD_H
#define RECORD_H

#include <sqlite3.h>

#include "lines.h"

typedef struct {
  const char *path;
  int line_number;
  char *header; /* "statement ok", "query TI rowsort", ... */
  Lines sql;
  Lines expected; /* the lines after "----" */
  bool own_names; /* see own_names.h */
} Record;

/* Runs the record. If it does not hold, prints where, what was expected and what happened. */
bool record_holds(const Record *record, sqlite3 *handle);

/* What follows `word` and its spaces at the start of `line`; NULL if the line starts otherwise. */
const char *after_word(const char *line, const char *word);

#endif
