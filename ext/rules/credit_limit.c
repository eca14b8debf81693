/* credit_limit: the credits of a student's seats and holds in a term stay within their limit. */
#include "rules/credits.h"
#include "rules/rules.h"

static void load_credits(Catalog *catalog, void *subject, const RuleRow *row) {
  (void)catalog;
  ((Course *)subject)->credits = row->numbers[1];
}

static const RuleTable course_table = {
    .name = "enroll_course",
    .since = 1,
    .fields = {NEEDS("course", FIELD_COURSE), NEEDS("credits", FIELD_CREDITS)},
    .unique = "course",
    .load = load_credits,
};

static void load_student(Catalog *catalog, void *subject, const RuleRow *row) {
  Profile *profile = subject;
  profile->cohort = row_name(catalog, row, 1);
  if (row->numbers[2] != FIELD_NULL) profile->max_credits = row->numbers[2];
}

static const RuleTable student_table = {
    .name = "enroll_student",
    .since = 1,
    .fields = {NEEDS("sinh_vien", FIELD_STUDENT), MAYBE("cohort", FIELD_COHORT),
               MAYBE("max_credits", FIELD_CREDITS)},
    .unique = "sinh_vien",
    /* See store/reserves.c. */
    .after_change =
        "INSERT INTO enroll_regrouped SELECT {row}.sinh_vien FROM enroll_reserve LIMIT 1;",
    .load = load_student,
};

static bool course_has_permit(Change *change, const Section *section) {
  FOR_EACH_ENTRY (entry, change) {
    if (sections_share_course(section, entry->section) && entry_arrives(entry) &&
        permit_waives(change, entry, OUTCOME_CREDIT_LIMIT)) {
      return true;
    }
  }
  return false;
}

static i64 new_credits(const Change *change, const Entry *entry) {
  const Section *section = entry->section;
  bool is_new = entry_arrives(entry) && first_of_course(change, section, HOLDING, AFTER) == entry &&
                !first_of_course(change, section, HOLDING, BEFORE);
  return is_new ? section->course->credits : 0;
}

/* Adds the term's new courses one by one, and objects to the one that passes the limit. */
static bool term_objects(Change *change, const Name *term, Verdict *verdict) {
  i64 total = credits_in_term(change, term, HOLDING, AFTER);
  if (total <= change->profile->max_credits) return false;
  i64 allowed =
      larger(change->profile->max_credits, credits_in_term(change, term, HOLDING, BEFORE));
  if (total <= allowed) return false;
  FOR_EACH_ENTRY (entry, change) {
    if (entry->section->term == term) total -= new_credits(change, entry);
  }
  FOR_EACH_ENTRY (entry, change) {
    i64 credits = entry->section->term == term ? new_credits(change, entry) : 0;
    if (!credits || course_has_permit(change, entry->section)) continue;
    total += credits;
    if (total > allowed) return object(verdict, entry, entry->section->course_spelling);
  }
  return false;
}

static bool credit_limit_objects(Change *change, Verdict *verdict) {
  if (change->profile->max_credits == FIELD_NULL) return false;
  const Entry *judged = NULL;
  FOR_EACH_ENTRY (entry, change) {
    if (!entry_arrives(entry) || (judged && judged->section->term == entry->section->term))
      continue;
    if (term_objects(change, entry->section->term, verdict)) return true;
    judged = entry;
  }
  return false;
}

const Rule *credit_limit_rule(void) {
  static const Rule rule = {
      OUTCOME_CREDIT_LIMIT, credit_limit_objects, RULE_AUDITED, {&course_table, &student_table}};
  return &rule;
}
