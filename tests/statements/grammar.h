/* Random queries that call the functions which change seats. */
#ifndef STATEMENTS_GRAMMAR_H
#define STATEMENTS_GRAMMAR_H

#include <stdbool.h>
#include <stdint.h>

/* In both texts a call is written as @name(arguments). The caller frees them. */
typedef struct Statement {
  char *sql;
  char *calling; /* the query whose rows are the calls: sql, less what reads a MATERIALIZED one */
  bool reads_roster; /* so its cursor may show rows that its own calls added */
} Statement;

/* The tables that the queries read, with random rows, indexes and waiters. The caller frees it. */
char *grammar_world(uint64_t *random);

Statement grammar_statement(uint64_t *random);

#endif
