/* The SQL functions: how one is described, and what it is given when it is called. */
#ifndef ENROLL_CALL_H
#define ENROLL_CALL_H

#include "api/connection.h"
#include "db/token.h"

typedef struct Call Call;

typedef enum Effect {
  PURE,   /* depends on its arguments alone */
  TIDIES, /* reads what is safe to show to any trigger or view */
  READS,  /* reads the database or the connection */
  SETS,   /* changes the connection alone */
  WRITES  /* changes the database */
} Effect;

typedef struct Function {
  const char *name;
  int fewest, most; /* arguments */
  Effect effect;
  void (*run)(Call *call);           /* sets the result, or leaves an error in call->db */
  const struct Signature *signature; /* if it changes a student's seats */
} Function;

/* The user data of a registered function. */
typedef struct Registration {
  Connection *connection;
  const Function *function;
} Registration;

/* One evaluation of a function. */
struct Call {
  sqlite3_context *context;
  const Function *function;
  Connection *connection;
  Ledger *ledger;
  Db *db;
  int argc;
  sqlite3_value **argv;
};

/* The next function of this name in the table of enroll.c, or NULL. Start from NULL. */
PRIVATE const Function *function_named(const Token *name, const Function *previous);

PRIVATE void call_dispatch(sqlite3_context *context, int argc, sqlite3_value **argv);

/* Fails the call if a reader of value.h found a problem with this argument. True if all is well. */
PRIVATE bool call_accept(Call *call, int index, const char *name, const char *problem);
PRIVATE bool call_read_id(Call *call, int index, const char *name, char id[ID_SIZE]);

/* Takes over text from sqlite3_malloc(). */
PRIVATE void call_return_text(Call *call, char *text);

#endif
