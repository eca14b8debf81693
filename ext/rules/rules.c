/* The rules in order of precedence, and what several of them ask. */
#include "rules/rules.h"

enum { ALWAYS = -1 };

static const struct {
  Outcome refusal;
  int table; /* the rule is off while this table is empty */
  bool (*objects)(const Change *change, Verdict *verdict);
} rule_order[] = {
    {OUTCOME_CLOSED, TABLE_WINDOW, window_objects},
    {OUTCOME_MISSING_REQUISITE, TABLE_REQUISITE, requisite_objects},
    {OUTCOME_SAME_COURSE, TABLE_SECTION, same_course_objects},
    {OUTCOME_INCOMPLETE, TABLE_SECTION, linked_objects},
    {OUTCOME_TIME_CLASH, TABLE_MEETING, clash_objects},
    {OUTCOME_CREDIT_LIMIT, TABLE_COURSE, credits_objects},
    {OUTCOME_FULL, ALWAYS, full_objects},
    {OUTCOME_RESERVED, TABLE_RESERVE, reserve_objects},
};

Verdict rules_judge(const Change *change, unsigned rules) {
  Verdict verdict = {0};
  for (int i = 0; i < COUNT_OF(rule_order) && !verdict.refusal && !change->db->rc; i++) {
    int table = rule_order[i].table;
    bool on = table == ALWAYS || (change->catalog && catalog_has(change->catalog, table));
    if (on && (rules & RULE(rule_order[i].refusal)) && rule_order[i].objects(change, &verdict)) {
      verdict.refusal = rule_order[i].refusal;
    }
  }
  return verdict;
}

bool permit_waives(const Change *change, const Entry *entry, Outcome refusal) {
  static const char sql[] =
      "SELECT 1 FROM main.enroll_permit WHERE sinh_vien = ?1 AND lop = ?2 AND rule = ?3";
  return change->has_permits && entry &&
         db_integer(change->db, sql,
                    PARAMS(as_text(change->student), as_text(entry->code),
                           as_text(outcome_word(refusal))));
}

bool is_added_by_permit(const Change *change, const Entry *entry, Outcome refusal) {
  return entry_gains(entry) && permit_waives(change, entry, refusal);
}

bool profile_is_of(const Profile *profile, const char *cohort) {
  return profile && profile->cohort && sqlite3_stricmp(profile->cohort, cohort) == 0;
}

const Entry *need_met_by(const Change *change, Need need, Moment moment) {
  FOR_EACH_ENTRY (entry, change) {
    const Section *section = entry->section;
    bool fits = need.section
                    ? section == need.section
                    : section->course == need.course && (!need.kind || section->kind == need.kind);
    if (fits && entry->at[moment] == SEATED) return entry;
  }
  return NULL;
}
