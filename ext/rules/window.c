/*
** closed: once a window covers a class and action, some window must admit the student now. A
** cancelled class is closed to everyone.
*/
#include "rules/rules.h"

static void load_window(Catalog *catalog, void *subject, const RuleRow *row) {
  Section *section = subject;
  Window *window = ARENA_NEW(&catalog->arena, Window, 1);
  if (!window) return;
  *window = (Window){section->windows, row_name(catalog, row, 1), row->numbers[2] == ACTION_DROP,
                     row->numbers[3], or_never(row->numbers[4])};
  section->windows = window;
}

static const RuleTable window_table = {
    .name = "enroll_window",
    .since = 1,
    .fields = {MAYBE("lop", FIELD_CLASS),
               MAYBE("cohort", FIELD_COHORT),
               MAYBE("action", FIELD_ACTION),
               MAYBE("opens_at", FIELD_INSTANT),
               {.name = "closes_at", .type = FIELD_INSTANT, .optional = true, .follows = true}},
    .index = "enroll_window_class",
    .on = "lop",
    .load = load_window,
};

/* If so, *since is when the student's last window closed, or 0. */
static bool is_closed(const Change *change, const Section *section, bool dropping, i64 *since) {
  const Window *lists[] = {section->windows, change->catalog->every_class.windows};
  bool covered = false;
  for (int i = 0; i < COUNT_OF(lists); i++) {
    for (const Window *window = lists[i]; window; window = window->next) {
      if (window->for_drops != dropping) continue;
      covered = true;
      if (window->opens_at > change->now) continue;
      if (window->cohort && window->cohort != change->profile->cohort) continue;
      if (change->now < window->closes_at) return false;
      *since = larger(*since, window->closes_at);
    }
  }
  return covered;
}

static bool window_objects(Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    bool dropping = entry_loses_seat(entry);
    i64 since = 0;
    if (entry_gains(entry) && entry->cancelled) return object(verdict, entry, NULL);
    if (change->has_sections && (dropping || entry_gains(entry)) &&
        is_closed(change, entry->section, dropping, &since) &&
        !permit_waives(change, entry, OUTCOME_CLOSED)) {
      verdict->since = since;
      return object(verdict, entry, NULL);
    }
  }
  return false;
}

const Rule *window_rule(void) {
  static const Rule rule = {OUTCOME_CLOSED, window_objects, RULE_ALWAYS, {&window_table}};
  return &rule;
}
