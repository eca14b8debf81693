/* Our SQL is written with {names} for whatever depends on the database at hand. */
#ifndef ENROLL_TEMPLATE_H
#define ENROLL_TEMPLATE_H

#include "db/db.h"

/* A list of words ends with one that has no name. */
typedef struct Word {
  const char *name;
  const char *sql; /* goes in as it is, so an identifier must already be quoted */
} Word;

/*
** Returns sql, for the caller to free, with each {name} replaced from `more`, which may be NULL, or
** from db->words. It takes one pass, so a brace or a question mark inside a word stays as it is.
*/
PRIVATE char *template_expand(Db *db, const char *sql, const Word *more);

#endif
