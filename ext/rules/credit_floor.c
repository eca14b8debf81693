/* credit_floor: a student whose seats in a term reach the setting min_credits does not fall below it. */
#include "rules/credits.h"
#include "rules/rules.h"

static bool drop_has_permit(Change *change, const Name *term) {
  FOR_EACH_ENTRY (entry, change) {
    if (entry_loses_seat(entry) && entry->section->term == term &&
        permit_waives(change, entry, OUTCOME_CREDIT_FLOOR)) {
      return true;
    }
  }
  return false;
}

static bool credit_floor_objects(Change *change, Verdict *verdict) {
  i64 least = change->catalog->min_credits;
  if (least == FIELD_NULL) return false;
  FOR_EACH_ENTRY (entry, change) {
    const Section *section = entry->section;
    bool loses_credits = entry_loses_seat(entry) && section->course && section->course->credits &&
                         !first_of_course(change, section, SEATED, AFTER);
    if (loses_credits && credits_in_term(change, section->term, SEATED, AFTER) < least &&
        credits_in_term(change, section->term, SEATED, BEFORE) >= least &&
        !drop_has_permit(change, section->term)) {
      return object(verdict, entry, section->course_spelling);
    }
  }
  return false;
}

const Rule *credit_floor_rule(void) {
  static const Rule rule = {OUTCOME_CREDIT_FLOOR, credit_floor_objects, 0, {NULL}};
  return &rule;
}
