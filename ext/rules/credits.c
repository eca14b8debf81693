/* credit_limit: a student's credits, counted once per course, stay within their limit. */
#include "rules/rules.h"

/* The first entry that brings this course at that moment, or NULL. */
static const Entry *first_of_course(const Change *change, const Course *course, Moment moment) {
  FOR_EACH_ENTRY (entry, change) {
    if (entry->section->course == course && entry->at[moment] != ABSENT) return entry;
  }
  return NULL;
}

static i64 credits_of(const Change *change, const Entry *entry, Moment moment) {
  const Course *course = entry->section->course;
  return course && first_of_course(change, course, moment) == entry ? course->credits : 0;
}

static bool course_has_permit(const Change *change, const Course *course) {
  FOR_EACH_ENTRY (entry, change) {
    if (entry->section->course == course && entry_arrives(entry) &&
        permit_waives(change, entry, OUTCOME_CREDIT_LIMIT)) {
      return true;
    }
  }
  return false;
}

static bool brings_new_credits(const Change *change, const Entry *entry) {
  return entry_arrives(entry) && credits_of(change, entry, AFTER) > 0 &&
         !first_of_course(change, entry->section->course, BEFORE);
}

bool credits_objects(const Change *change, Verdict *verdict) {
  if (change->profile->max_credits == FIELD_NULL) return false;
  i64 before = 0, after = 0, kept = 0;
  FOR_EACH_ENTRY (entry, change) {
    i64 credits = credits_of(change, entry, AFTER);
    before += credits_of(change, entry, BEFORE);
    after += credits;
    if (!brings_new_credits(change, entry)) kept += credits;
  }
  i64 allowed = larger(change->profile->max_credits, before);
  if (after <= allowed) return false;
  FOR_EACH_ENTRY (entry, change) {
    const Course *course = entry->section->course;
    if (!brings_new_credits(change, entry) || course_has_permit(change, course)) continue;
    kept += course->credits;
    if (kept > allowed) return object(verdict, entry, entry->section->course_name);
  }
  return false;
}
