/* A call looks an id up in a view as it is, so unlike a rule table's, a view's ids are never tidied. */
#include "audit/block_views.h"

/* A view may cross students with classes, so only this many of its rows are read. */
enum { VIEW_ROWS_MAX = 200000 };

#define IS_UNTIDY(id)                                                                              \
  "(" id " IS NOT NULL AND (CAST(" id " AS TEXT) IS NOT enroll_parse('id', " id ") COLLATE BINARY" \
  " AND typeof(" id ") <> 'real' OR (typeof(" id ") = 'text' AND " id " GLOB '[0-9]*.0')))"

static void audit_view(Findings *findings, const BlockView *view) {
  Db *db = findings->db;
  sqlite3_stmt *row =
      db_prepare(db,
                 "SELECT quote(sinh_vien), quote(lop) FROM"
                 " (SELECT v.sinh_vien, v.lop, v.action, v.reason FROM %s v LIMIT %d)"
                 " WHERE " IS_UNTIDY("sinh_vien") " OR " IS_UNTIDY("lop"),
                 view->sql, VIEW_ROWS_MAX);
  while (db_step(db, row)) {
    findings_add(
        findings, "idle block",
        "the view %s gives student %s and class %s, which match no call; select enroll_parse('id', …)",
        view->name, db_text(db, row, 0), db_text(db, row, 1));
  }
  sqlite3_finalize(row);
  if (db->rc != SQLITE_ERROR) return;
  char *cause = db_take_error(db);
  findings_add(findings, "bad rule",
               "the view %s fails: %s; it must give sinh_vien, lop, action and reason", view->name,
               cause);
  sqlite3_free(cause);
}

void audit_block_views(Findings *findings, const Schema *schema) {
  static const Probe tables = {
      "idle block",
      "SELECT printf('%s is a table, and only a view of such a name blocks', name) FROM main.sqlite_master"
      " WHERE type = 'table' AND name LIKE 'enroll\\_block\\_%' ESCAPE '\\'"};
  findings_probe(findings, &tables, 1);
  for (const BlockView *view = schema->block_views; view && !findings->db->rc; view = view->next)
    audit_view(findings, view);
}
