/* time_clash: no two classes meet on the same day, in the same minutes, in the same week of a term. */
#include "rules/rules.h"

static void load_meeting(Catalog *catalog, void *subject, const RuleRow *row) {
  Section *section = subject;
  const i64 *field = row->numbers;
  Meeting *meeting = ARENA_NEW(&catalog->arena, Meeting, 1);
  if (!meeting) return;
  *meeting =
      (Meeting){section->meetings, (int)field[1], (int)field[2], (int)field[3], (uint64_t)field[4]};
  section->meetings = meeting;
  section->days |= 1U << meeting->day;
}

static const RuleTable meeting_table = {
    .name = "enroll_meeting",
    .since = 1,
    .fields = {NEEDS("lop", FIELD_CLASS),
               NEEDS("day", FIELD_DAY),
               NEEDS("starts", FIELD_TIME),
               {.name = "ends", .type = FIELD_TIME, .follows = true},
               MAYBE("weeks", FIELD_WEEKS)},
    .index = "enroll_meeting_class",
    .on = "lop",
    .load = load_meeting,
};

bool sections_clash(const Section *one, const Section *other) {
  if (!(one->days & other->days) || one->term != other->term) return false;
  for (const Meeting *a = one->meetings; a; a = a->next) {
    for (const Meeting *b = other->meetings; b; b = b->next) {
      if (a->day == b->day && a->starts < b->ends && b->starts < a->ends && (a->weeks & b->weeks)) {
        return true;
      }
    }
  }
  return false;
}

static bool clash_objects(Change *change, Verdict *verdict) {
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

const Rule *clash_rule(void) {
  static const Rule rule = {OUTCOME_TIME_CLASH, clash_objects, RULE_AUDITED, {&meeting_table}};
  return &rule;
}
