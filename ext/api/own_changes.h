/* The ways in which a query that reads seats can be misled by the changes of its own calls. */
#ifndef ENROLL_OWN_CHANGES_H
#define ENROLL_OWN_CHANGES_H

#include "api/arguments.h"
#include "db/program.h"

/* One call in a statement's bytecode. */
typedef struct Site {
  Ledger *ledger;
  const Program *program;
  const Signature *signature; /* NULL for a function that has none */
  sqlite3_value **argv;       /* of the first evaluation, if the call is alone */
  int call, output;           /* the addresses of the call, and of the op that takes its row */
  int earlier_output;         /* that of an earlier arm of a UNION ALL, or 0 */
  bool alone;                 /* the text has no other call */
  bool limited;               /* the text has a LIMIT of more than one row */
} Site;

/* What could go wrong, or NULL. */
PRIVATE const char *own_changes_flaw(const Site *site);

#endif
