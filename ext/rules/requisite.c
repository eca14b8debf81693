/* missing_requisite: a course needs others to be passed, taken before, or taken alongside. */
#include "rules/rules.h"

static void load_requisite(Catalog *catalog, void *subject, const RuleRow *row) {
  Course *course = subject;
  Requisite *requisite = ARENA_NEW(&catalog->arena, Requisite, 1);
  if (!requisite) return;
  RequisiteKind kind =
      row->numbers[2] == FIELD_NULL ? REQUISITE_PASSED : (RequisiteKind)row->numbers[2];
  *requisite = (Requisite){course->requisites, row_items(catalog, row, 1, FIELD_COURSES), kind,
                           row_text(catalog, row, 1)};
  course->requisites = requisite;
}

static const RuleTable requisite_table = {
    .name = "enroll_requisite",
    .since = 1,
    .fields = {NEEDS("course", FIELD_COURSE), NEEDS("needs", FIELD_COURSES),
               MAYBE("kind", FIELD_REQUISITE)},
    .index = "enroll_requisite_course",
    .on = "course",
    .load = load_requisite,
};

static const RuleTable record_table = {
    .name = "enroll_record",
    .since = 1,
    .fields = {NEEDS("sinh_vien", FIELD_STUDENT), NEEDS("course", FIELD_COURSE),
               NEEDS("passed", FIELD_FLAG)},
    .index = "enroll_record_student",
    .on = "sinh_vien, course, passed",
};

#define RECORD_QUERY(course)                                                                       \
  "SELECT 1 FROM main.enroll_record WHERE sinh_vien = ?1 AND " course " = ?2 AND (passed = 1 OR ?3)"

static bool is_on_record(const Change *change, const Requisite *requisite) {
  for (const Item *item = requisite->alternatives; item; item = item->next) {
    const char *course = map_key(&item->name->node);
    const char *sql = name_is_ascii(course) ? RECORD_QUERY("course")
                                            : RECORD_QUERY("enroll_parse('name', course)");
    if (db_integer(change->db, sql,
                   PARAMS(as_text(change->student), as_text(course),
                          as_integer(requisite->kind != REQUISITE_PASSED)))) {
      return true;
    }
  }
  return false;
}

/* The seat that meets a concurrent requisite of this entry at that moment, or NULL. */
static const Entry *taken_alongside(const Change *change, const Entry *entry,
                                    const Requisite *requisite, Moment moment) {
  const Entry *seat = NULL;
  if (requisite->kind != REQUISITE_CONCURRENT) return NULL;
  for (const Item *item = requisite->alternatives; item && !seat; item = item->next) {
    seat = need_met_by(change, (Need){.course = item->name, .term = entry->section->term}, moment);
  }
  return seat;
}

/* Whether the change leaves the entry without this requisite, when it was not so before. */
static bool newly_lacks(Change *change, const Entry *entry, const Requisite *requisite) {
  if (taken_alongside(change, entry, requisite, AFTER)) return false;
  const Entry *supplier = taken_alongside(change, entry, requisite, BEFORE);
  Need own_course = {.course = entry->section->course->name, .term = entry->section->term};
  if (need_met_by(change, own_course, BEFORE) && !supplier) return false;
  return !is_on_record(change, requisite) &&
         !permit_waives(change, entry, OUTCOME_MISSING_REQUISITE) &&
         !permit_waives(change, supplier, OUTCOME_MISSING_REQUISITE);
}

static bool requisite_objects(Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    const Course *course = entry->section->course;
    if (!course || !(entry_gains(entry) || entry->at[AFTER] == SEATED)) continue;
    for (const Requisite *requisite = course->requisites; requisite; requisite = requisite->next) {
      if (newly_lacks(change, entry, requisite)) {
        return object(verdict, entry, requisite->spelling);
      }
    }
  }
  return false;
}

const Rule *requisite_rule(void) {
  static const Rule rule = {OUTCOME_MISSING_REQUISITE,
                            requisite_objects,
                            RULE_AUDITED | RULE_NEEDS_OTHERS,
                            {&requisite_table, &record_table}};
  return &rule;
}
