/* reserved: a student takes a seat kept for their cohort, or one kept for nobody. */
#include "rules/rules.h"

Kept reserve_kept(const Section *section, const i64 *use, i64 now, const Profile *profile) {
  Kept kept = {0};
  int index = 0;
  for (const Reserve *reserve = use ? section->reserves : NULL; reserve;
       reserve = reserve->next, index++) {
    if (now >= reserve->until || use[index] >= reserve->seats) continue;
    kept.seats += reserve->seats - use[index];
    kept.cohorts |= reserve_bit(index);
    if (!kept.cohort) kept.cohort = reserve->cohort;
    if (profile_is_of(profile, reserve->cohort)) kept.for_student = true;
  }
  return kept;
}

int reserve_index(const Section *section, const Profile *profile) {
  int index = 0;
  for (const Reserve *reserve = section->reserves; reserve; reserve = reserve->next, index++) {
    if (profile_is_of(profile, reserve->cohort)) return index;
  }
  return -1;
}

bool reserve_objects(const Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    /* A seat over capacity, by permit, is taken from nobody. */
    if (!entry_arrives(entry) || entry->free <= 0) continue;
    Kept kept = reserve_kept(entry->section, entry->reserve_use, change->now, change->profile);
    if (entry->free <= kept.seats && !kept.for_student &&
        !permit_waives(change, entry, OUTCOME_RESERVED)) {
      return object(verdict, entry, kept.cohort);
    }
  }
  return false;
}
