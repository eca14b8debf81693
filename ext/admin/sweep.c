/* enroll_sweep(): settles every class that has something due. */
#include "admin/sweep.h"

#include "engine/locking.h"
#include "engine/settle.h"

static void sweep_classes(Draft *draft, void *settled) {
  static const char sql[] =
      "SELECT l.ma FROM main.enroll_class c INDEXED BY enroll_class_claimed"
      " CROSS JOIN main.lop l ON l.ma = c.lop WHERE (c.held > 0 OR c.waiting > 0)"
      " AND ((c.waiting > 0 AND l.con_lai > 0) OR (c.held > 0 AND EXISTS("
      "   SELECT 1 FROM main.enroll_claim h WHERE h.lop = c.lop AND h.expires_at <= ?1)))"
      " ORDER BY c.lop";
  if (!draft_require_init(draft, "a sweep")) return;
  Db *db = draft->db;
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_integer(draft->now))); row;
       row = db_next(db, row)) {
    settle_later(draft, class_named(draft, db_text(db, row, 0)));
  }
  settle_now(draft);
  *(i64 *)settled = draft->settled;
}

i64 admin_sweep(Ledger *ledger) {
  i64 settled = 0;
  engine_transact(ledger, sweep_classes, &settled);
  return settled;
}
