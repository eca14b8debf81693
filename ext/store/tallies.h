/* Counting every class afresh, in SQL: for enroll_init(), enroll_check() and enroll_repair(). */
#ifndef ENROLL_TALLIES_H
#define ENROLL_TALLIES_H

#include "store/draft.h"

/*
** A row for each class, as store/class.c would work it out from a true count. A class whose capacity
** was never recorded, or was lost, has the seats that it shows. OFFSET keeps SQLite from counting
** again at each use of a column.
*/
#define COUNTED_CLASSES(which)                                                                                          \
  "SELECT *, capacity - taken - con_lai AS drift, max(0, capacity - taken) AS room,"                                    \
  "  max(con_lai, min(max(0, capacity - taken), con_lai + freed)) AS con_lai_due FROM ("                                \
  " SELECT *, CASE WHEN NOT capacity_is_sound THEN max(0, min(CAST(shown AS INTEGER), 1000000000000000))"               \
  "   WHEN fresh THEN max(kept_capacity, CAST(shown + coalesce(kept_drift, freed) AS INTEGER))"                         \
  "   ELSE kept_capacity END AS capacity FROM ("                                                                        \
  "  SELECT r.*, r.enrolled + r.held AS taken, coalesce(r.con_lai, 0) + r.enrolled + r.held AS shown,"                  \
  "   c.capacity AS kept_capacity, c.drift AS kept_drift, c.tickets AS kept_tickets, c.fresh,"                          \
  "   coalesce(c.cancelled, 0) AS cancelled, max(0, coalesce(c.freed, 0)) AS freed,"                                    \
  "   typeof(c.capacity) = 'integer' AND c.capacity BETWEEN 0 AND 1e15 AS capacity_is_sound,"                           \
  "   c.held IS r.held AND c.waiting IS r.waiting AND typeof(c.tickets) = 'integer'"                                    \
  "    AND c.tickets BETWEEN r.tickets AND 1e15"                                                                        \
  "    AND (c.enrolled IS NULL OR c.enrolled IS r.enrolled) AS counts_are_sound"                                        \
  "  FROM (SELECT l.{class_code} AS lop, l.{seats_left} AS con_lai,"                                                    \
  "    (SELECT count(*) FROM main.{enrollments} d"                                                                      \
  "     WHERE d.{enrollment_class} = +l.{class_code} COLLATE {class_collation}) AS enrolled,"                           \
  "    (SELECT count(*)" CLAIMS_WITH(                                                                                   \
      "expires_at") ") AS held,"                                                                                        \
                    "    (SELECT count(*)" CLAIMS_WITH(                                                                 \
                        "ticket") ") AS waiting,"                                                                       \
                                  "    (SELECT coalesce(max(ticket), 0)" CLAIMS_WITH(                                   \
                                      "ticket") ") AS tickets"                                                          \
                                                "   FROM main.{classes} l WHERE l.{class_code} IS NOT NULL AND (" which \
                                                ") LIMIT -1 OFFSET 0) r"                                                \
                                                "  LEFT JOIN {tallies} c ON c.lop = r.lop))"

#define CLAIMS_WITH(column)                                                                        \
  " FROM main.enroll_claim c WHERE c.lop = l.{class_code} AND c." column " IS NOT NULL"

/* Of such a row: its row of enroll_class would mislead no call. */
#define TALLIES_ARE_SOUND                                                                          \
  "(capacity_is_sound AND counts_are_sound AND (kept_drift IS NOT 0 OR freed OR drift = 0))"

/* The seats whose class does not exist. */
#define ORPHAN_SEATS                                                                                  \
  "SELECT d.{enrollment_student} AS sinh_vien, d.{enrollment_class} AS lop FROM main.{enrollments} d" \
  " WHERE NOT EXISTS(SELECT 1 FROM main.{classes} l WHERE l.{class_code} = d.{enrollment_class})"

/*
** Gives each class that has none its row of enroll_class. With `all`, every row is counted anew. With
** `missed_deletes`, seats that have gone from a roster unseen are owed to their class.
*/
PRIVATE void tallies_record(const Schema *schema, bool all, bool missed_deletes);

typedef struct Mend {
  struct Mend *next;
  const char *code;
  i64 room;
  const char *note; /* for the log */
} Mend;

/* Makes every counter agree with its rows, before the draft has loaded a class. Lists what it mended. */
PRIVATE const Mend *tallies_repair(Draft *draft);

#endif
