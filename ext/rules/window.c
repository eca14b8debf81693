/* closed: once a window covers a class and action, some window must admit the student now. */
#include "rules/rules.h"

static bool is_closed(const Change *change, const Section *section, bool dropping) {
  const Window *lists[] = {section->windows, change->catalog->windows};
  bool covered = false;
  for (int i = 0; i < COUNT_OF(lists); i++) {
    for (const Window *window = lists[i]; window; window = window->next) {
      if (window->for_drops != dropping) continue;
      covered = true;
      if (window->opens_at <= change->now && change->now < window->closes_at &&
          (!window->cohort || profile_is_of(change->profile, window->cohort))) {
        return false;
      }
    }
  }
  return covered;
}

bool window_objects(const Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    bool dropping = entry_loses_seat(entry);
    if ((dropping || entry_gains(entry)) && is_closed(change, entry->section, dropping) &&
        !permit_waives(change, entry, OUTCOME_CLOSED)) {
      return object(verdict, entry, NULL);
    }
  }
  return false;
}
