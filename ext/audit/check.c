/* enroll_check(): audits the seats from one snapshot. Each probe passes over its tables once. */
#include "audit/check.h"

#include "audit/block_views.h"
#include "audit/cycles.h"
#include "audit/rule_rows.h"
#include "audit/timetables.h"
#include "audit/windows.h"
#include "store/foreign_keys.h"
#include "store/install.h"
#include "store/script.h"
#include "store/tallies.h"

#define HIDDEN_PROBE(schema)                                                                       \
  {                                                                                                \
    "hidden table", "SELECT printf('" schema ".%s hides the virtual table of that name; rename or" \
                    " drop it', name) FROM (" HIDING_TABLES(schema) ")"                            \
  }

#define LOOKALIKE_PROBE(what, ids)                                                                 \
  {                                                                                                \
    "lookalike ids",                                                                               \
        "SELECT printf(CASE count(*) WHEN 1 THEN '" what " %s has spaces around it'"               \
        "  ELSE '" what " ids %s differ only by case, spaces or type' END,"                        \
        "  group_concat(quote(id), ' and '))"                                                      \
        " FROM (" ids " ORDER BY 1) GROUP BY lower(enroll_trim(iif(id GLOB '[0-9]*.0',"            \
        "  substr(id, 1, length(id) - 2), id)))"                                                   \
        " HAVING count(*) > 1 OR max(length(id) <> length(enroll_trim(id)))"                       \
  }

#define IS_NO_ID(column) "(typeof(" column ") IN ('null', 'blob') OR " column " = '')"

#define CLASSES "(SELECT {class_code} AS ma, {seats_left} AS con_lai FROM main.{classes})"
#define SEATS                                                                                      \
  "(SELECT {enrollment_class} AS lop, {enrollment_student} AS sinh_vien FROM main.{enrollments})"

/* clang-format off */
static const Probe table_probes[] = {
    HIDDEN_PROBE("main"),
    {"bad count", "SELECT printf('class %Q has %s %s', ma, ?2, quote(con_lai)) FROM " CLASSES
                  " WHERE typeof(con_lai) <> 'integer' OR con_lai NOT BETWEEN 0 AND 1e15"},
    {"bad id", "SELECT printf('a class has the code %s', quote(ma)) FROM " CLASSES
               " WHERE " IS_NO_ID("ma")},
    {"bad id", "SELECT printf('class %Q has the student %s', lop, quote(sinh_vien)) FROM " SEATS
               " WHERE " IS_NO_ID("sinh_vien")},
    {"orphan", "SELECT printf('student %Q has a seat in class %Q, which is not in %s',"
               " sinh_vien, lop, ?1) FROM (" ORPHAN_SEATS ")"},
    {"duplicate", "SELECT printf('class %Q is in %s %d times', ma, ?1, count(*)) FROM " CLASSES
                  " WHERE ma IS NOT NULL GROUP BY ma HAVING count(*) > 1"},
    {"duplicate", "SELECT printf('student %Q has %d seats in class %Q', sinh_vien, count(*), lop)"
                  " FROM " SEATS " GROUP BY lop COLLATE {class_collation}, sinh_vien"
                  " HAVING count(*) > 1"},
    LOOKALIKE_PROBE("class", "SELECT DISTINCT ma AS id FROM " CLASSES),
};
/* clang-format on */

static const Probe base_probe =
    LOOKALIKE_PROBE("student", "SELECT DISTINCT sinh_vien AS id FROM " SEATS);

static const Probe temp_probe = HIDDEN_PROBE("temp");

#define CLAIMS_OF_THE_SEATED                                                                       \
  " FROM main.enroll_claim c WHERE EXISTS(SELECT 1 FROM " SEATS " d"                               \
  "  WHERE d.lop = +c.lop COLLATE {class_collation} AND d.sinh_vien = c.sinh_vien)"

static const Probe ledger_probes[] = {
    LOOKALIKE_PROBE("student", "SELECT DISTINCT sinh_vien AS id FROM " SEATS
                               " UNION SELECT sinh_vien FROM main.enroll_claim"),
    {"orphan", "SELECT printf('student %Q holds or waits for class %Q, which is not in %s;"
               " add the class again, or delete its rows of enroll_claim',"
               "  sinh_vien, lop, ?1) FROM main.enroll_claim c"
               " WHERE NOT EXISTS(SELECT 1 FROM " CLASSES " l WHERE l.ma = c.lop)"},
    {"seated and waiting",
     "SELECT printf('student %Q in class %Q', sinh_vien, lop)" CLAIMS_OF_THE_SEATED
     " AND ticket IS NOT NULL"},
    {"seated and holding",
     "SELECT printf('student %Q in class %Q', sinh_vien, lop)" CLAIMS_OF_THE_SEATED
     " AND expires_at IS NOT NULL"},
    {"bad claim", "SELECT printf('the hold or wait of student %Q in class %Q is damaged; delete its"
                  " row of enroll_claim and run enroll_repair()', sinh_vien, lop)"
                  " FROM main.enroll_claim WHERE typeof(coalesce(expires_at, ticket)) <> 'integer'"
                  "  OR coalesce(expires_at, ticket) <= 0"},
};

static void audit_counters(Findings *findings, const Schema *schema) {
  static const char sql[] =
      "SELECT lop, " TALLIES_ARE_SOUND ", con_lai_due, room, capacity, taken,"
      "  capacity_is_sound AND typeof(con_lai) = 'integer' AND con_lai >= 0 FROM (" COUNTED_CLASSES(
          "1") ")";
  Db *db = findings->db;
  for (sqlite3_stmt *row = db_query(db, sql, NULL); row; row = db_next(db, row)) {
    const char *code = db_text(db, row, 0);
    i64 con_lai = sqlite3_column_int64(row, 2), room = sqlite3_column_int64(row, 3);
    if (sqlite3_column_int(row, 6) && con_lai != room) {
      findings_add(
          findings, con_lai < room ? "lost seats" : "phantom seats",
          "class %Q has %s %lld, but capacity %lld with %lld taken leaves %lld; run enroll_repair()",
          code, schema_name(schema, ROLE_SEATS_LEFT), con_lai, sqlite3_column_int64(row, 4),
          sqlite3_column_int64(row, 5), room);
    } else if (!sqlite3_column_int(row, 1)) {
      findings_add(findings, "bad tally",
                   "the row of class %Q in enroll_class is missing or wrong; run enroll_repair()",
                   code);
    }
  }
}

/* A connection that does not enforce foreign keys still hears of the waiters whom another has skipped. */
static void audit_rejected_waiters(Findings *findings, const Schema *schema) {
  static const char sql[] = "SELECT sinh_vien, lop, {rejected} FROM main.enroll_claim c"
                            " WHERE ticket IS NOT NULL AND (?1 OR {rejected}) ORDER BY lop, ticket";
  Db *db = findings->db;
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_integer(foreign_keys_are_enforced(schema))));
       row; row = db_next(db, row)) {
    const char *student = db_text(db, row, 0), *code = db_text(db, row, 1);
    const char *table = foreign_keys_find_lack(schema, student);
    if (!table && sqlite3_column_int(row, 2) != REJECTED_BY_WRITE) continue;
    findings_add(findings, "skipped waiter",
                 "student %Q waits for class %Q, but %s%s; mend that, or run unenroll(%Q, %Q)",
                 student, code,
                 table ? "is not in "
                       : "a constraint or trigger refused them a seat, as enroll_log says",
                 table, code, student);
  }
}

static void report_missing(void *findings, const char *name, const char *type) {
  if (type && strcmp(type, "table") == 0) return;
  findings_add(findings, "missing object", "%s is %s; run enroll_init()", name,
               type ? "altered" : "gone");
}

static void audit_ledger(Findings *findings, Ledger *ledger) {
  Db *db = findings->db;
  install_require_format(&ledger->schema,
                         db_integer(db, "SELECT format FROM main.enroll_state", NULL));
  /* An older format is sound as it is, until a write brings it up to date. */
  if (ledger->schema.format == LEDGER_FORMAT) script_compare(db, report_missing, findings);
  if (findings_have(findings, "missing object")) return;
  audit_counters(findings, &ledger->schema);
  findings_probe(findings, ledger_probes, COUNT_OF(ledger_probes));
  audit_rejected_waiters(findings, &ledger->schema);
  audit_rule_rows(findings, ledger);
  audit_windows(findings);
  audit_requisite_cycles(findings);
  audit_block_views(findings, &ledger->schema);
  if (!findings_have(findings, "bad rule")) audit_timetables(findings, ledger);
}

char *audit_check(Ledger *ledger) {
  Db *db = &ledger->db;
  Findings findings;
  sqlite3_stmt *snapshot = schema_load(&ledger->schema);
  ledger->schema.users++;
  findings_init(&findings, &ledger->schema);
  findings_probe(&findings, table_probes, COUNT_OF(table_probes));
  if (db_has_temp(db)) findings_probe(&findings, &temp_probe, 1);
  if (ledger->schema.initialised) {
    audit_ledger(&findings, ledger);
  } else {
    findings_probe(&findings, &base_probe, 1);
  }
  db_done(db, snapshot);
  ledger->schema.users--;
  /* These statements will not be wanted soon, and every call steps over all that are cached. */
  cache_forget_all(db);
  return findings_finish(&findings);
}
