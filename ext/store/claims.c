/* The queries on enroll_claim that go by class. */
#include "store/claims.h"

static void visit_due(Draft *draft, Class *lop, const char *sql, PlaceVisitor *visit) {
  Db *db = draft->db;
  for (sqlite3_stmt *row =
           db_query(db, sql, PARAMS(as_text(class_code(lop)), as_integer(draft->now)));
       row; row = db_next(db, row)) {
    Place *place = place_of_row(draft, lop, row);
    if (place) visit(draft, place);
  }
}

void claims_visit_expired(Draft *draft, Class *lop, PlaceVisitor *visit) {
  visit_due(draft, lop,
            "SELECT sinh_vien FROM main.enroll_claim INDEXED BY enroll_claim_expiry"
            " WHERE lop = ?1 AND expires_at <= ?2 ORDER BY expires_at",
            visit);
}

void claims_visit_rechecks(Draft *draft, Class *lop, PlaceVisitor *visit) {
  visit_due(draft, lop,
            "SELECT sinh_vien FROM main.enroll_claim INDEXED BY enroll_claim_recheck"
            " WHERE lop = ?1 AND recheck_at <= ?2",
            visit);
}

void claims_load_all(Draft *draft, Class *lop) {
  static const char sql[] =
      "SELECT sinh_vien, NULL AS ticket FROM main.enroll_claim WHERE lop = ?1 AND expires_at IS NOT NULL UNION ALL"
      " SELECT sinh_vien, ticket FROM main.enroll_claim WHERE lop = ?1 AND ticket IS NOT NULL ORDER BY 2";
  Db *db = draft->db;
  for (sqlite3_stmt *row = draft->has_claims ? db_query(db, sql, PARAMS(as_text(class_code(lop))))
                                             : NULL;
       row; row = db_next(db, row)) {
    student_find(draft, db_text(db, row, 0));
  }
}

bool claims_next_waiter(Draft *draft, const Class *lop, i64 after, Waiter *waiter) {
  static const char sql[] =
      "SELECT sinh_vien, ticket, {joined} FROM main.enroll_claim c INDEXED BY enroll_claim_queue"
      " WHERE lop = ?1 AND ticket > ?2 AND typeof(ticket) = 'integer' ORDER BY ticket";
  sqlite3_stmt *row = db_query(draft->db, sql, PARAMS(as_text(class_code(lop)), as_integer(after)));
  if (!row) return false;
  id_copy(waiter->student, db_text(draft->db, row, 0));
  waiter->ticket = sqlite3_column_int64(row, 1);
  waiter->joined = sqlite3_column_int64(row, 2);
  db_done(draft->db, row);
  return !draft->db->rc;
}

bool ledger_has_waiters(Ledger *ledger, sqlite3_value *code, sqlite3_value *student) {
  static const char any_sql[] = "SELECT 1 FROM main.enroll_claim WHERE ticket IS NOT NULL";
  static const char sql[] =
      "SELECT 1 FROM main.enroll_claim WHERE ticket IS NOT NULL AND lop = ?1 UNION ALL"
      " SELECT 1 FROM main.enroll_claim WHERE ticket IS NOT NULL AND sinh_vien = ?2";
  ledger_refresh_schema(ledger);
  if (!ledger->schema.initialised) return false;
  return code ? db_integer(&ledger->db, sql, PARAMS(as_value(code), as_value(student)))
              : db_integer(&ledger->db, any_sql, NULL);
}

i64 ledger_count_position(Ledger *ledger, const Answer *answer) {
  static const char sql[] = "SELECT count(*) * (max(ticket) = ?2) FROM main.enroll_claim"
                            " WHERE lop = ?1 AND ticket <= ?2";
  if (!answer->ticket) return answer->position;
  return db_integer(&ledger->db, sql, PARAMS(as_text(answer->lop), as_integer(answer->ticket)));
}

void claims_visit_due_classes(Draft *draft, void (*visit)(Draft *draft, Class *lop)) {
  static const char sql[] =
      "SELECT l.{class_code} FROM main.enroll_class c INDEXED BY enroll_class_claimed"
      " CROSS JOIN main.{classes} l ON l.{class_code} = c.lop WHERE (c.held > 0 OR c.waiting > 0)"
      " AND ((c.waiting > 0 AND l.{seats_left} > 0) OR (c.held > 0 AND EXISTS("
      "   SELECT 1 FROM main.enroll_claim h WHERE h.lop = c.lop AND h.expires_at <= ?1)))"
      " UNION SELECT l.{class_code} FROM main.enroll_class c INDEXED BY enroll_class_freed"
      " CROSS JOIN main.{classes} l ON l.{class_code} = c.lop WHERE c.freed > 0 ORDER BY 1";
  Db *db = draft->db;
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_integer(draft->now))); row;
       row = db_next(db, row)) {
    visit(draft, class_named(draft, db_text(db, row, 0)));
  }
}
