/* A permit lets one student past one refusal in one class. It refuses nothing itself. */
#include "rules/rules.h"

static const RuleTable permit_table = {
    .name = "enroll_permit",
    .since = 1,
    .fields = {NEEDS("sinh_vien", FIELD_STUDENT), NEEDS("lop", FIELD_CLASS),
               NEEDS("rule", FIELD_REFUSAL), MAYBE("granted_by", FIELD_NOTE),
               MAYBE("reason", FIELD_NOTE)},
    .index = "enroll_permit_student",
    .on = "sinh_vien, lop, rule",
};

static void remember_permit(Change *change, const char *words) {
  if (!words || (change->permits && strstr(change->permits, words))) return;
  change->permits = change->permits ? arena_printf(change->arena, "%s; %s", change->permits, words)
                                    : arena_copy(change->arena, words);
}

bool permit_waives(Change *change, const Entry *entry, Outcome refusal) {
  static const char sql[] =
      "SELECT printf('permit %s for %s%s%s', ?3, ?2, ' by ' || granted_by, ': ' || reason)"
      " FROM main.enroll_permit WHERE sinh_vien = ?1 AND lop = ?2 AND rule = ?3";
  if (change->waived & RULE(refusal)) return true;
  if (!entry || !catalog_has_rows(change->catalog, &permit_table)) return false;
  sqlite3_stmt *row = db_query(
      change->db, sql,
      PARAMS(as_text(change->student), as_text(entry->code), as_text(outcome_word(refusal))));
  if (row) remember_permit(change, db_text(change->db, row, 0));
  db_done(change->db, row);
  return row != NULL;
}

bool permit_exists(const Catalog *catalog, const char *student) {
  return catalog_has_rows(catalog, &permit_table) &&
         db_integer(catalog->db, "SELECT 1 FROM main.enroll_permit WHERE sinh_vien = ?1",
                    PARAMS(as_text(student)));
}

const Rule *permit_rule(void) {
  static const Rule rule = {.tables = {&permit_table}};
  return &rule;
}
