/* time_clash: no two classes meet on the same day, in the same minutes, in the same week. */
#include "rules/rules.h"

static bool sections_clash(const Section *one, const Section *other) {
  if (!(one->days & other->days)) return false;
  for (const Meeting *a = one->meetings; a; a = a->next) {
    for (const Meeting *b = other->meetings; b; b = b->next) {
      if (a->day == b->day && a->starts < b->ends && b->starts < a->ends && (a->weeks & b->weeks)) {
        return true;
      }
    }
  }
  return false;
}

bool clash_objects(const Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    if (!entry_arrives(entry)) continue;
    FOR_EACH_ENTRY (other, change) {
      if (other != entry && other->at[AFTER] != ABSENT &&
          sections_clash(entry->section, other->section) &&
          !is_added_by_permit(change, entry, OUTCOME_TIME_CLASH) &&
          !is_added_by_permit(change, other, OUTCOME_TIME_CLASH)) {
        return object(verdict, entry, other->code);
      }
    }
  }
  return false;
}
