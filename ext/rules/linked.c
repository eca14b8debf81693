/* incomplete: a seat comes with its parent class, and with a class of each kind that it needs. */
#include "rules/rules.h"

static bool newly_unmet(const Change *change, const Entry *entry, Need need) {
  if (need_met_by(change, need, AFTER)) return false;
  const Entry *supplier = need_met_by(change, need, BEFORE);
  if (entry->at[BEFORE] == SEATED && !supplier) return false;
  return !permit_waives(change, entry, OUTCOME_INCOMPLETE) &&
         !permit_waives(change, supplier, OUTCOME_INCOMPLETE);
}

bool linked_objects(const Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    const Section *section = entry->section;
    if (entry->at[AFTER] != SEATED) continue;
    if (section->parent && newly_unmet(change, entry, (Need){.section = section->parent})) {
      return object(verdict, entry, section_code(section->parent));
    }
    for (const NeededKind *needed = section->needs; needed; needed = needed->next) {
      if (newly_unmet(change, entry, (Need){.course = section->course, .kind = needed->kind})) {
        return object(verdict, entry, needed->name);
      }
    }
  }
  return false;
}
