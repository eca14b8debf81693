/* same_course: one class per course and kind. */
#include "rules/rules.h"

/*
** Another class that makes this one a class too many, counting those held at least at `level`.
** Classes that come with a permit are not counted.
*/
static const Entry *find_rival(const Change *change, const Entry *entry, Standing level) {
  const Entry *rival = NULL;
  int growth = 0;
  FOR_EACH_ENTRY (other, change) {
    if (!sections_are_alternatives(entry->section, other->section)) continue;
    bool had = other->at[BEFORE] >= level, has = other->at[AFTER] >= level;
    if (other != entry && is_added_by_permit(change, other, OUTCOME_SAME_COURSE)) continue;
    growth += has - had;
    if (has && other != entry && !rival) rival = other;
  }
  return growth > 0 ? rival : NULL;
}

bool same_course_objects(const Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    if (!entry_gains(entry)) continue;
    const Entry *rival = entry_arrives(entry) ? find_rival(change, entry, HOLDING) : NULL;
    /* An offer stands beside the seat it is to replace, and must not become a second one. */
    if (!rival && entry->at[AFTER] == SEATED) rival = find_rival(change, entry, SEATED);
    if (rival && !permit_waives(change, entry, OUTCOME_SAME_COURSE)) {
      return object(verdict, entry, rival->code);
    }
  }
  return false;
}
