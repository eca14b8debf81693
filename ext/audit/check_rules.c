/* The part of enroll_check() on rules: rows that can never apply, and seats that break a rule. */
#include "audit/audit.h"
#include "engine/plan.h"

#define UNKNOWN_CLASS(table, column)                                                               \
  {                                                                                                \
    "unknown class",                                                                               \
        "SELECT DISTINCT printf('" table "." column " names %Q, which is not in lop', " column     \
        ") FROM main." table " r WHERE " column " IS NOT NULL"                                     \
        " AND NOT EXISTS(SELECT 1 FROM main.lop l WHERE l.ma = r." column ")"                      \
  }

#define UNKNOWN_COHORT(table)                                                                      \
  {                                                                                                \
    "unknown cohort",                                                                              \
        "SELECT printf('" table " for class %Q names %Q, which no student is in', lop, cohort)"    \
        " FROM main." table " WHERE cohort IS NOT NULL AND cohort NOT IN"                          \
        "  (SELECT cohort FROM main.enroll_student WHERE cohort IS NOT NULL)"                      \
  }

#define NOT_IN(column, table) " NOT IN (SELECT " column " FROM main." table ")"

static const Probe rule_probes[] = {
    UNKNOWN_CLASS("enroll_section", "lop"),
    UNKNOWN_CLASS("enroll_section", "parent"),
    UNKNOWN_CLASS("enroll_meeting", "lop"),
    UNKNOWN_CLASS("enroll_window", "lop"),
    UNKNOWN_CLASS("enroll_reserve", "lop"),
    UNKNOWN_CLASS("enroll_permit", "lop"),
    UNKNOWN_COHORT("enroll_window"),
    UNKNOWN_COHORT("enroll_reserve"),
    /* clang-format off */
    {"unknown course", "SELECT printf('enroll_course names %Q, which has no class', course)"
                       " FROM main.enroll_course WHERE course" NOT_IN("course", "enroll_section")
                       " AND course" NOT_IN("needs", "enroll_requisite")},
    {"unknown course", "SELECT DISTINCT printf('enroll_requisite names %Q, which has no class', course)"
                       " FROM main.enroll_requisite WHERE course" NOT_IN("course", "enroll_section")},
    {"unknown course", "SELECT printf('course %Q needs %Q, which is in no other table', course, needs)"
                       " FROM main.enroll_requisite WHERE needs" NOT_IN("course", "enroll_section")
                       " AND needs" NOT_IN("course", "enroll_course")
                       " AND needs" NOT_IN("course", "enroll_record")},
    /* clang-format on */
};

/* An unquoted 2027-01-04 is 2022, and a spreadsheet's date is 46391. Rehearsals may mean them. */
static void audit_instants(Findings *findings, const RuleTable *table, const i64 *numbers,
                           i64 now) {
  enum { EARLY_1973 = 100000000 };
  for (int i = 0; i < table->width && now >= EARLY_1973; i++) {
    if (table->fields[i].type != FIELD_INSTANT || numbers[i] <= 1000 || numbers[i] >= EARLY_1973)
      continue;
    findings_add(findings, "odd time",
                 "%s.%s %lld is before 1974; quote a time like '2027-01-04T08:00:00+07:00'",
                 table->name, table->fields[i].name, numbers[i]);
  }
}

static void audit_rule_rows(Findings *findings, const RuleTable *table, i64 now) {
  Db *db = findings->db;
  sqlite3_stmt *row = db_prepare(db, "SELECT * FROM main.%s", table->name);
  while (db_step(db, row)) {
    i64 numbers[FIELDS_MAX];
    char *problem = stored_row_problem(db, table, row, numbers);
    if (problem) findings_add(findings, "bad rule", "%s", problem);
    if (!problem && !db->rc) audit_instants(findings, table, numbers, now);
    sqlite3_free(problem);
  }
  sqlite3_finalize(row);
}

static void audit_needed_kinds(Findings *findings) {
  static const char needs_sql[] =
      "SELECT lop, course, needs FROM main.enroll_section WHERE needs IS NOT NULL";
  static const char offered_sql[] =
      "SELECT 1 FROM main.enroll_section s WHERE course = ?1 AND kind = ?2"
      " AND EXISTS(SELECT 1 FROM main.lop l WHERE l.ma = s.lop)";
  Db *db = findings->db;
  for (sqlite3_stmt *row = db_query(db, needs_sql, NULL); row; row = db_next(db, row)) {
    const char *code = db_text(db, row, 0), *course = db_text(db, row, 1);
    char kind[ID_SIZE];
    for (Span list = value_span(db, sqlite3_column_value(row, 2)); field_next_kind(&list, kind);) {
      if (db_integer(db, offered_sql, PARAMS(as_text(course), as_text(kind)))) continue;
      findings_add(findings, "kind not offered",
                   "class %Q needs a %Q class, and course %Q has none", code, kind, course);
    }
  }
}

/* A permit may have let the student drop a class that another needs; count it as dropped. */
static void stage_permitted_drops(Draft *draft, Student *student, Outcome rule) {
  static const char sql[] =
      "SELECT l.ma FROM main.enroll_permit p CROSS JOIN main.lop l ON l.ma = p.lop"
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
static Verdict judge_seats(Draft *draft, Student *student, Outcome rule) {
  bool needs_others = rule == OUTCOME_MISSING_REQUISITE || rule == OUTCOME_INCOMPLETE;
  if (needs_others && draft->has_permits) stage_permitted_drops(draft, student, rule);
  int dropped = draft->planned;
  for (Place *place = student->places; place; place = place->next) {
    plan_stage(draft, place, place->seated ? SEATED : ABSENT);
  }
  for (int i = 0; i < draft->planned; i++)
    draft->plan[i].at[BEFORE] = i < dropped ? SEATED : ABSENT;
  Verdict verdict = plan_judge(draft, student, RULE(rule));
  plan_discard(draft);
  return verdict;
}

static void audit_timetable(Findings *findings, Draft *draft, Student *student) {
  student_load_timetable(draft, student);
  for (int rule = OUTCOME_MISSING_REQUISITE; rule <= OUTCOME_CREDIT_LIMIT; rule++) {
    Verdict verdict = judge_seats(draft, student, (Outcome)rule);
    if (!verdict.refusal) continue;
    findings_add(findings, outcome_word(verdict.refusal), "student %Q in class %Q, with %Q",
                 student_id(student), verdict.lop, verdict.with);
  }
}

static void audit_timetables(Findings *findings, Ledger *ledger) {
  static const char sql[] = "SELECT DISTINCT sinh_vien FROM main.dangky";
  Db *db = findings->db;
  Draft draft;
  draft_open(&draft, ledger, NULL, NULL);
  for (sqlite3_stmt *row = draft.catalog ? db_query(db, sql, NULL) : NULL; row;
       row = db_next(db, row)) {
    Student *student = student_find(&draft, db_text(db, row, 0));
    if (student) audit_timetable(findings, &draft, student);
    draft_close(&draft);
    draft_open(&draft, ledger, NULL, NULL);
  }
  draft_close(&draft);
}

void audit_rules(Findings *findings, Ledger *ledger) {
  for (int table = 0; table < TABLE_COUNT; table++) {
    audit_rule_rows(findings, rule_table((RuleTableId)table), ledger_now(ledger));
  }
  findings_probe(findings, rule_probes, COUNT_OF(rule_probes));
  audit_needed_kinds(findings);
  audit_requisite_cycles(findings);
  if (!findings_have(findings, "bad rule")) audit_timetables(findings, ledger);
}
