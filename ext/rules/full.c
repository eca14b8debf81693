/* full: a new seat or hold needs a free seat. */
#include "rules/rules.h"

bool full_objects(const Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    if (entry_arrives(entry) && entry->free <= 0 && !permit_waives(change, entry, OUTCOME_FULL)) {
      return object(verdict, entry, NULL);
    }
  }
  return false;
}
