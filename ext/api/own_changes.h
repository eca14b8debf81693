/* The two ways in which a query that reads seats can be misled by the changes of its own calls. */
#ifndef ENROLL_OWN_CHANGES_H
#define ENROLL_OWN_CHANGES_H

#include "api/arguments.h"
#include "db/program.h"

/*
** What could go wrong with the call at this address, whose row leaves at `output`, or NULL. The
** signature is NULL for a function that has none.
*/
PRIVATE const char *own_changes_flaw(Ledger *ledger, const Program *program, int call, int output,
                                     const Signature *signature);

#endif
