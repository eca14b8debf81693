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

static bool arrives_with_permit(const Change *change, const Entry *entry) {
  return entry_arrives(entry) && permit_waives(change, entry, OUTCOME_TIME_CLASH);
}

bool clash_objects(const Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    if (!entry_arrives(entry)) continue;
    FOR_EACH_ENTRY (other, change) {
      if (other != entry && other->at[AFTER] != ABSENT &&
          sections_clash(entry->section, other->section) && !arrives_with_permit(change, entry) &&
          !arrives_with_permit(change, other)) {
        return object(verdict, entry, other->code);
      }
    }
  }
  return false;
}
