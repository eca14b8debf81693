/* Where the text of a query writes its calls of certain functions. */
#ifndef ENROLL_SQL_CALLS_H
#define ENROLL_SQL_CALLS_H

#include "db/token.h"

typedef enum Position {
  IN_SELECT_LIST,  /* of the outermost query */
  IN_MATERIALIZED, /* the select list of a MATERIALIZED query in the outermost WITH */
  IN_JSON_EACH,    /* the argument of json_each(), the only table of the outermost query */
  ELSEWHERE        /* or in more than one of those */
} Position;

typedef struct Calls {
  int count;
  Position position;
  bool have_arguments;
  bool reads_rows; /* the statement has a FROM, a subquery or an IN */
  bool limited;    /* it has a LIMIT somewhere, other than a plain LIMIT 1 */
  /* The rest is of the query that holds the calls. */
  bool has_clauses; /* anything follows its select list */
  bool merges_rows; /* DISTINCT, a window, or a compound other than UNION ALL */
  bool skips_rows;  /* HAVING or OFFSET */
  bool union_all;   /* or VALUES, which is short for one */
  bool ordered;
} Calls;

/* Asked first with ANY_ARGC, so that only the arguments of a likely call are counted. */
enum { ANY_ARGC = -1 };
typedef bool WantedCall(const Token *name, int argc);

/* sql is a statement that SQLite has accepted, or NULL. A NULL `wanted` wants none. */
PRIVATE Calls sql_find_calls(const char *sql, WantedCall *wanted);

#endif
