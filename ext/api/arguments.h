/*
** Turns the arguments of a function that changes seats into a Request. A Signature lists a reader for
** each argument, and serves both a call and each row of enroll_batch().
*/
#ifndef ENROLL_ARGUMENTS_H
#define ENROLL_ARGUMENTS_H

#include "store/ledger.h"
#include "store/request.h"

/* Not counting the request id, which may follow the others. */
enum { PARAMETERS_MAX = 5 };

/* A request while it is being read, and the memory that it points into. */
typedef struct Arguments {
  Db *db;
  Request request;
  bool quiet;   /* a bad argument is no error, and only sets `invalid` */
  bool invalid; /* an argument was bad */
  Arena arena;  /* for lists; the caller frees it */
  const char *single_codes[2];
  int ids_used;
  char ids[PARAMETERS_MAX + 1][ID_SIZE];
} Arguments;

typedef void ArgumentReader(Arguments *arguments, sqlite3_value *value, const char *name);

/* Classes to drop come first, then those to add, then the student, then anything else. */
typedef struct Signature {
  Verb verb;
  struct {
    const char *name;
    ArgumentReader *read;
  } parameters[PARAMETERS_MAX + 1];
} Signature;

PRIVATE ArgumentReader argument_drop, argument_add;           /* one class */
PRIVATE ArgumentReader argument_drop_list, argument_add_list; /* a JSON array of classes */
PRIVATE ArgumentReader argument_wishes; /* a JSON array of wishes, perhaps under a term */
PRIVATE ArgumentReader
    argument_wish; /* a code, a JSON array of alternatives, or such a list of one wish */
PRIVATE ArgumentReader argument_student, argument_seconds;
PRIVATE ArgumentReader argument_rules, argument_reason; /* of an override */

/* Fills arguments->request. False if an argument was bad, or after an error. */
PRIVATE bool arguments_read(Arguments *arguments, Ledger *ledger, const Signature *signature,
                            int argc, sqlite3_value **argv, bool quiet);

/* A copy of the request, and of all that it points to, in the arena. NULL if memory ran out. */
PRIVATE const Request *arguments_keep(const Arguments *arguments, Arena *arena);

PRIVATE int signature_student_at(const Signature *signature);

/* The names of the parameters, with commas between them. */
PRIVATE const char *signature_show(const Signature *signature, Shown *shown);

#endif
