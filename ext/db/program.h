/* The bytecode that SQLite compiles a statement to, as EXPLAIN lists it. */
#ifndef ENROLL_PROGRAM_H
#define ENROLL_PROGRAM_H

#include "db/arena.h"

typedef struct Op {
  const char *name;
  int p1, p2, p3;
  const char *p4; /* never NULL */
} Op;

/* An op's index is its address. */
typedef struct Program {
  Arena arena; /* for the caller to free */
  Op *ops;
  int count;
} Program;

/* After an error the program is empty. */
PRIVATE void program_load(Program *program, Db *db, const char *sql);

/* Whether the op has one of these names, each of which has a space on both sides. */
PRIVATE bool op_is(const Op *op, const char *names);

/* The root page in main of what this op reads or steps through, or 0 if it does neither. */
PRIVATE int program_root_page(const Program *program, const Op *op);

/* Whether the op at `end` closes a loop, which starts at its p2 and may lead to the op at `inner`. */
PRIVATE bool program_loop_feeds(const Program *program, int end, int inner);

/* Whether the op at `at` lies in a part that runs once, such as a subquery, and `other` does not. */
PRIVATE bool program_runs_once_without(const Program *program, int at, int other);

/* Whether an op from `first` to `last` moves this cursor to a row. */
PRIVATE bool program_moves_cursor(const Program *program, int first, int last, int cursor);

#endif
