/* missing_requisite: a course needs others to be passed, taken before, or taken alongside. */
#include "rules/rules.h"

static bool is_on_record(const Change *change, const Requisite *requisite) {
  static const char sql[] = "SELECT 1 FROM main.enroll_record"
                            " WHERE sinh_vien = ?1 AND course = ?2 AND (passed = 1 OR ?3)";
  return db_integer(change->db, sql,
                    PARAMS(as_text(change->student), as_text(requisite->name),
                           as_integer(requisite->kind != REQUISITE_PASSED)));
}

/* Whether the change leaves the entry without this requisite, when it was not so before. */
static bool newly_lacks(const Change *change, const Entry *entry, const Requisite *requisite) {
  const Entry *supplier = NULL;
  if (requisite->kind == REQUISITE_CONCURRENT) {
    Need need = {.course = requisite->needs};
    if (need_met_by(change, need, AFTER)) return false;
    supplier = need_met_by(change, need, BEFORE);
  }
  bool was_in_course = need_met_by(change, (Need){.course = entry->section->course}, BEFORE);
  if (was_in_course && !supplier) return false;
  return !is_on_record(change, requisite) &&
         !permit_waives(change, entry, OUTCOME_MISSING_REQUISITE) &&
         !permit_waives(change, supplier, OUTCOME_MISSING_REQUISITE);
}

bool requisite_objects(const Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    const Course *course = entry->section->course;
    if (!course || !(entry_gains(entry) || entry->at[AFTER] == SEATED)) continue;
    for (const Requisite *requisite = course->requisites; requisite; requisite = requisite->next) {
      if (newly_lacks(change, entry, requisite)) {
        return object(verdict, entry, requisite->name);
      }
    }
  }
  return false;
}
