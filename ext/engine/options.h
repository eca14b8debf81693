/* What one student could take, class by class, and why not. */
#ifndef ENROLL_OPTIONS_H
#define ENROLL_OPTIONS_H

#include "store/ledger.h"

typedef struct Option {
  struct Option *next;
  const char *lop, *course, *kind;
  unsigned reasons; /* RULE() of each refusal that applies */
  i64 remaining;
} Option;

typedef struct OptionQuery {
  const char *student;
  const char *lop, *course; /* if not NULL, other classes may be left out */
} OptionQuery;

/* The first of them, or NULL. They and their texts are in the arena. Nothing is written. */
PRIVATE const Option *options_list(Ledger *ledger, const OptionQuery *query, Arena *arena);

#endif
