/* The lines of enroll_check(), collected by kind. */
#ifndef ENROLL_FINDINGS_H
#define ENROLL_FINDINGS_H

#include "store/schema.h"

typedef struct Findings {
  Db *db;
  const Schema *schema;
  Arena arena;
  Map kinds; /* in the order first found */
} Findings;

PRIVATE void findings_init(Findings *findings, const Schema *schema);
PRIVATE void findings_add(Findings *findings, const char *kind, const char *format, ...);
PRIVATE bool findings_have(const Findings *findings, const char *kind);

typedef struct Probe {
  const char *kind;
  const char
      *sql; /* a row of text for each finding; ?1 and ?2 are the user's names for lop and con_lai */
} Probe;

PRIVATE void findings_probe(Findings *findings, const Probe *probes, int count);

/* The report, which the caller frees. It also frees the findings. */
PRIVATE char *findings_finish(Findings *findings);

#endif
