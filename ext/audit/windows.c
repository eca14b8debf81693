/*
** A window only ever opens. So a row for one class or cohort that closes early, or opens late, does
** nothing while a row for all of them is open, though whoever wrote it meant it to.
*/
#include "audit/windows.h"

void audit_windows(Findings *findings) {
  static const char sql[] =
      "WITH w AS (SELECT lop, cohort, enroll_parse('name', cohort) AS name, lower(coalesce(action, 'add')) AS action,"
      "   opens_at, closes_at, coalesce(enroll_parse('instant', opens_at), -1) AS opens,"
      "   coalesce(enroll_parse('instant', closes_at), 1e15) AS closes FROM main.enroll_window),"
      " pair AS (SELECT narrow.*, wide.opens AS wide_opens, wide.closes AS wide_closes"
      "   FROM w wide CROSS JOIN w narrow WHERE wide.lop IS NULL AND wide.action = narrow.action"
      "    AND (wide.name IS NULL OR wide.name = narrow.name) AND (narrow.lop IS NOT NULL OR wide.name IS NOT narrow.name)"
      "  UNION ALL SELECT narrow.*, wide.opens, wide.closes FROM w narrow CROSS JOIN w wide"
      "   WHERE wide.lop = narrow.lop AND wide.action = narrow.action AND wide.name IS NULL AND narrow.name IS NOT NULL),"
      " bound AS (SELECT *, 'opens_at' AS field, opens_at AS typed FROM pair"
      "    WHERE wide_opens < opens AND opens <= wide_closes AND closes <= wide_closes"
      "  UNION ALL SELECT *, 'closes_at', closes_at FROM pair"
      "    WHERE closes < wide_closes AND wide_opens < closes AND (opens < 0 OR wide_opens <= opens))"
      "SELECT DISTINCT printf('%s %s for %s%s changes nothing, because a wider window is open then; a window only"
      " ever opens, so restrict with a row of enroll_block', field, quote(typed),"
      "  iif(lop IS NULL, 'every class', 'class ' || quote(lop)), iif(cohort IS NULL, '', ' and cohort ' || quote(cohort)))"
      " FROM bound";
  findings_probe(findings, &(Probe){"useless window", sql}, 1);
}
