/* An example of a rule: a class with rows in enroll_only is closed to every other cohort. */
#include "rules/rules.h"

static const RuleTable only_table = {
    .name = "enroll_only",
    .since = 2,
    .fields = {NEEDS("lop", FIELD_CLASS), NEEDS("cohort", FIELD_COHORT)},
    .unique = "lop, cohort",
};

static bool cohort_only_objects(Change *change, Verdict *verdict) {
  static const char sql[] = "SELECT NOT max(cohort IS ?2) FROM main.enroll_only WHERE lop = ?1";
  if (!catalog_has_rows(change->catalog, &only_table)) return false;
  const Name *cohort = change->profile->cohort;
  FOR_EACH_ENTRY (entry, change) {
    if (entry_gains(entry) &&
        db_integer(change->db, sql,
                   PARAMS(as_text(entry->code), as_text(cohort ? map_key(&cohort->node) : NULL))) &&
        !permit_waives(change, entry, OUTCOME_CLOSED)) {
      return object(verdict, entry, "another cohort");
    }
  }
  return false;
}

const Rule *cohort_only_rule(void);

const Rule *cohort_only_rule(void) {
  static const Rule rule = {OUTCOME_CLOSED, cohort_only_objects, 0, {&only_table}};
  return &rule;
}
