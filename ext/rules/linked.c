/*
** incomplete: a seat comes with its parent class and with a class of each kind that it needs, and
** the seats in a course that has patterns fill one of them.
*/
#include "rules/pattern.h"
#include "rules/rules.h"

static void load_pattern(Catalog *catalog, void *subject, const RuleRow *row) {
  Course *course = subject;
  Pattern *pattern = ARENA_NEW(&catalog->arena, Pattern, 1);
  if (!pattern) return;
  *pattern = (Pattern){course->patterns, row_items(catalog, row, 1, FIELD_KINDS)};
  course->patterns = pattern;
}

static const RuleTable pattern_table = {
    .name = "enroll_pattern",
    .since = 2,
    .fields = {NEEDS("course", FIELD_COURSE), NEEDS("kinds", FIELD_KINDS)},
    .index = "enroll_pattern_course",
    .on = "course",
    .load = load_pattern,
};

static Need need_of_kind(const Section *section, const Name *kind) {
  return (Need){.course = section->course->name, .term = section->term, .kind = kind};
}

static bool newly_unmet(Change *change, const Entry *entry, Need need) {
  if (need_met_by(change, need, AFTER)) return false;
  const Entry *supplier = need_met_by(change, need, BEFORE);
  if (entry->at[BEFORE] == SEATED && !supplier) return false;
  return !permit_waives(change, entry, OUTCOME_INCOMPLETE) &&
         !permit_waives(change, supplier, OUTCOME_INCOMPLETE);
}

/* How far the seats in a course are from filling its nearest pattern. */
typedef struct Gap {
  int kinds;        /* how many are missing */
  const Item *kind; /* the first of them */
} Gap;

/* Seats that fit no pattern at all are as far as can be from the first. */
static Gap find_gap(const Change *change, const Section *section, Moment moment) {
  Gap nearest = {INT32_MAX, section->course->patterns->kinds};
  if (!need_met_by(change, need_of_kind(section, NULL), moment)) return (Gap){0};
  for (const Pattern *pattern = section->course->patterns; pattern; pattern = pattern->next) {
    if (pattern_misfit(pattern, change, section, SEATED, moment)) continue;
    Gap gap = {0};
    for (const Item *item = pattern->kinds; item; item = item->next) {
      if (!need_met_by(change, need_of_kind(section, item->name), moment) && !gap.kinds++)
        gap.kind = item;
    }
    if (gap.kinds < nearest.kinds) nearest = gap;
  }
  return nearest;
}

/* A kind that the course lacks, if the change takes it further from every pattern. */
static const Item *newly_short_of_pattern(Change *change, const Section *section) {
  if (!section->course || !section->course->patterns) return NULL;
  Gap gap = find_gap(change, section, AFTER);
  if (gap.kinds <= find_gap(change, section, BEFORE).kinds) return NULL;
  int seats = 0;
  FOR_EACH_ENTRY (entry, change) {
    seats += entry->at[AFTER] == SEATED && sections_share_course(section, entry->section);
  }
  /* A mix is for same_course to judge. */
  if (gap.kinds == INT32_MAX && seats > 1) return NULL;
  FOR_EACH_ENTRY (entry, change) {
    bool involved = entry->at[BEFORE] == SEATED || entry->at[AFTER] == SEATED;
    if (involved && sections_share_course(section, entry->section) &&
        permit_waives(change, entry, OUTCOME_INCOMPLETE)) {
      return NULL;
    }
  }
  return gap.kind;
}

static bool linked_objects(Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    const Section *section = entry->section;
    if (entry->at[AFTER] != SEATED) continue;
    if (section->parent && newly_unmet(change, entry, (Need){.section = section->parent})) {
      return object(verdict, entry, section_code(section->parent));
    }
    for (const Item *kind = section->needs; kind; kind = kind->next) {
      if (newly_unmet(change, entry, need_of_kind(section, kind->name))) {
        return object(verdict, entry, kind->spelling);
      }
    }
    const Item *kind = newly_short_of_pattern(change, section);
    if (kind) return object(verdict, entry, kind->spelling);
  }
  return false;
}

const Rule *linked_rule(void) {
  static const Rule rule = {
      OUTCOME_INCOMPLETE, linked_objects, RULE_AUDITED | RULE_NEEDS_OTHERS, {&pattern_table}};
  return &rule;
}
