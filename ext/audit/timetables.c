/* Judges each student's seats by the same rules as a call. */
#include "audit/timetables.h"

#include "engine/plan.h"

/* A permit may have let the student drop a class that another needs; count it as dropped. */
static void stage_permitted_drops(Draft *draft, Student *student, Outcome rule) {
  static const char sql[] =
      "SELECT l.{class_code} FROM main.enroll_permit p CROSS JOIN main.{classes} l ON l.{class_code} = p.lop"
      " WHERE p.sinh_vien = ?1 AND p.rule = ?2";
  Db *db = draft->db;
  for (sqlite3_stmt *row =
           db_query(db, sql, PARAMS(as_text(student_id(student)), as_text(outcome_word(rule))));
       row; row = db_next(db, row)) {
    Place *place = place_find(draft, class_named(draft, db_text(db, row, 0)), student);
    if (place && !place->seated) plan_stage(draft, place, ABSENT);
  }
}

/* Judges the student's seats as if they were all being asked for now. */
static Verdict judge_seats(Draft *draft, Student *student, const Rule *rule, bool has_permits) {
  if (has_permits && (rule->flags & RULE_NEEDS_OTHERS))
    stage_permitted_drops(draft, student, rule->refusal);
  int dropped = draft->planned;
  for (Place *place = student->places; place; place = place->next) {
    plan_stage(draft, place, place->seated ? SEATED : ABSENT);
  }
  for (int i = 0; i < draft->planned; i++)
    draft->plan[i].at[BEFORE] = i < dropped ? SEATED : ABSENT;
  Verdict verdict = plan_judge(draft, student, RULE(rule->refusal));
  plan_discard(draft);
  return verdict;
}

static void audit_timetable(Findings *findings, Draft *draft, Student *student) {
  bool has_permits = catalog_has_rows(draft->catalog, permit_rule()->tables[0]);
  const Rule *rule;
  student_load_timetable(draft, student);
  for (int i = 0; (rule = rule_at(i)); i++) {
    if (!(rule->flags & RULE_AUDITED)) continue;
    Verdict verdict = judge_seats(draft, student, rule, has_permits);
    if (!verdict.refusal) continue;
    findings_add(findings, outcome_word(verdict.refusal), "student %Q in class %Q, with %Q",
                 student_id(student), verdict.lop, verdict.with);
  }
}

void audit_timetables(Findings *findings, Ledger *ledger) {
  static const char sql[] = "SELECT DISTINCT {enrollment_student} FROM main.{enrollments}";
  Db *db = findings->db;
  Draft draft;
  draft_open(&draft, ledger, NULL, NULL);
  for (sqlite3_stmt *row = draft.has_sections ? db_query(db, sql, NULL) : NULL; row;
       row = db_next(db, row)) {
    Student *student = student_find(&draft, db_text(db, row, 0));
    if (student) audit_timetable(findings, &draft, student);
    draft_close(&draft);
    draft_open(&draft, ledger, NULL, NULL);
  }
  draft_close(&draft);
}
