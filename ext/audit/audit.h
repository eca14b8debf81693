/* What enroll_check() is made of, and the queries that it shares with init and repair. */
#ifndef ENROLL_AUDIT_H
#define ENROLL_AUDIT_H

#include "store/ledger.h"

/* The tables and views of the user's that hide our virtual tables. */
#define HIDING_TABLES(schema)                                                                      \
  "SELECT name FROM " schema ".sqlite_master WHERE type IN ('table', 'view')"                      \
  " AND lower(name) IN ('seats', 'enroll_results')"

/*
** Each class, counted afresh, beside what enroll_class says. REPLACE can leave `enrolled` high,
** which matters only when con_lai does not give it away. OFFSET keeps SQLite from counting again at
** each use of a column.
*/
#define AUDITED_CLASSES                                                                            \
  "SELECT r.lop, r.con_lai, c.capacity, r.enrolled + r.held AS taken,"                             \
  "  max(0, c.capacity - r.enrolled - r.held) AS room,"                                            \
  "  typeof(c.capacity) = 'integer' AND c.capacity BETWEEN 0 AND 1e15 AS capacity_is_sound,"       \
  "  c.held IS r.held AND c.waiting IS r.waiting AND typeof(c.tickets) = 'integer'"                \
  "    AND c.tickets BETWEEN r.tickets AND 1e15"                                                   \
  "    AND (c.enrolled IS r.enrolled OR typeof(c.enrolled) <> 'integer'"                           \
  "      OR (c.enrolled > r.enrolled"                                                              \
  "        AND r.con_lai IS NOT max(0, c.capacity - c.enrolled - c.held))) AS tallies_are_sound"   \
  " FROM (SELECT * FROM main.enroll_recount LIMIT -1 OFFSET 0) r"                                  \
  " LEFT JOIN main.enroll_class c ON c.lop = r.lop"

typedef struct Findings {
  Db *db;
  Arena arena;
  Map kinds; /* in the order first found */
} Findings;

PRIVATE void findings_init(Findings *findings, Db *db);
PRIVATE void findings_add(Findings *findings, const char *kind, const char *format, ...);
PRIVATE bool findings_have(const Findings *findings, const char *kind);

typedef struct Probe {
  const char *kind;
  const char *sql; /* one row, of text, for each finding */
} Probe;

PRIVATE void findings_probe(Findings *findings, const Probe *probes, int count);

/* The report, which the caller frees. It also frees the findings. */
PRIVATE char *findings_finish(Findings *findings);

PRIVATE void audit_rules(Findings *findings, Ledger *ledger);
PRIVATE void audit_requisite_cycles(Findings *findings);

#endif
