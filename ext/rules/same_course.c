/* same_course: one class per course and kind in a term, and no mix of two patterns. */
#include "rules/pattern.h"
#include "rules/rules.h"

static void load_section(Catalog *catalog, void *subject, const RuleRow *row) {
  Section *section = subject;
  section->course_spelling = row_text(catalog, row, 1);
  section->course = catalog_course(catalog, section->course_spelling);
  section->kind_spelling = row_text(catalog, row, 2);
  section->kind = row_name(catalog, row, 2);
  section->parent = catalog_identify(catalog, db_text(catalog->db, row->cells, 3));
  section->needs = row_items(catalog, row, 4, FIELD_KINDS);
}

static const RuleTable section_table = {
    .name = "enroll_section",
    .since = 1,
    .fields = {NEEDS("lop", FIELD_CLASS), NEEDS("course", FIELD_COURSE), MAYBE("kind", FIELD_NAME),
               MAYBE("parent", FIELD_CLASS), MAYBE("needs", FIELD_KINDS)},
    .unique = "lop",
    .index = "enroll_section_course",
    .on = "course, kind",
    .load = load_section,
};

static void load_term(Catalog *catalog, void *subject, const RuleRow *row) {
  ((Section *)subject)->term = row_name(catalog, row, 1);
}

static const RuleTable term_table = {
    .name = "enroll_term",
    .since = 2,
    .fields = {NEEDS("lop", FIELD_CLASS), NEEDS("term", FIELD_NAME)},
    .unique = "lop",
    .load = load_term,
};

/*
** Another class that makes this one a class too many, counting those held at least at `level`.
** Classes that come with a permit are not counted.
*/
static const Entry *find_rival(Change *change, const Entry *entry, Standing level) {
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

/* If the entry brings a kind that leaves the course in no pattern, a class that it does not go with. */
static const Entry *find_mix(const Change *change, const Entry *entry) {
  const Section *section = entry->section;
  const Entry *other_kind = NULL, *misfit = NULL;
  if (!section->course || !section->course->patterns) return NULL;
  FOR_EACH_ENTRY (other, change) {
    if (!sections_share_course(section, other->section)) continue;
    bool same_kind = other->section->kind == section->kind;
    if (same_kind && other->at[BEFORE] != ABSENT) return NULL;
    if (!same_kind && other->at[AFTER] != ABSENT && !other_kind) other_kind = other;
  }
  for (const Pattern *pattern = section->course->patterns; pattern; pattern = pattern->next) {
    const Entry *outside = pattern_misfit(pattern, change, section, HOLDING, AFTER);
    if (!outside) return NULL;
    if (!misfit && pattern_has(pattern, section->kind)) misfit = outside;
  }
  return misfit ? misfit : other_kind;
}

static bool same_course_objects(Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    if (!entry_gains(entry)) continue;
    const Entry *rival = entry_arrives(entry) ? find_rival(change, entry, HOLDING) : NULL;
    /* An offer stands beside the seat it is to replace, and must not become a second one. */
    if (!rival && entry->at[AFTER] == SEATED) rival = find_rival(change, entry, SEATED);
    if (!rival) {
      rival = find_mix(change, entry);
      if (rival && is_added_by_permit(change, rival, OUTCOME_SAME_COURSE)) continue;
    }
    if (rival && !permit_waives(change, entry, OUTCOME_SAME_COURSE)) {
      return object(verdict, entry, rival->code);
    }
  }
  return false;
}

const Rule *same_course_rule(void) {
  static const Rule rule = {
      OUTCOME_SAME_COURSE, same_course_objects, RULE_AUDITED, {&section_table, &term_table}};
  return &rule;
}
