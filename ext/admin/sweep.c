/* enroll_sweep() and enroll_repair(): the two calls that range over the classes. */
#include "audit/audit.h"
#include "store/draft.h"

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

i64 ledger_sweep(Ledger *ledger) {
  i64 settled = 0;
  draft_transact(ledger, sweep_classes, &settled);
  return settled;
}

typedef struct Mend {
  struct Mend *next;
  const char *code;
  i64 capacity;
} Mend;

/* A class whose capacity was lost keeps the seats that con_lai shows. */
static Mend *find_mends(Draft *draft) {
  static const char sql[] =
      "SELECT lop, CASE WHEN capacity_is_sound THEN capacity"
      "  ELSE max(0, min(CAST(coalesce(con_lai, 0) + taken AS INTEGER), ?1)) END"
      " FROM (" AUDITED_CLASSES ")"
      " WHERE NOT (capacity_is_sound AND tallies_are_sound AND typeof(con_lai) = 'integer'"
      "  AND con_lai = room) ORDER BY lop DESC";
  Db *db = draft->db;
  Mend *mends = NULL;
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_integer(COUNT_MAX))); row;
       row = db_next(db, row)) {
    Mend *mend = ARENA_NEW(&draft->arena, Mend, 1);
    if (!mend) continue;
    *mend =
        (Mend){mends, arena_copy(&draft->arena, db_text(db, row, 0)), sqlite3_column_int64(row, 1)};
    mends = mend;
  }
  return mends;
}

static void repair_classes(Draft *draft, void *mended) {
  static const char tallies_sql[] =
      "REPLACE INTO main.enroll_class(lop, capacity, enrolled, held, waiting, tickets)"
      " SELECT lop, ?2, enrolled, held, waiting, tickets FROM main.enroll_recount WHERE lop = ?1";
  static const char counter_sql[] =
      "UPDATE {or_fail} main.lop SET con_lai = (SELECT max(0, c.capacity - c.enrolled - c.held)"
      "  FROM main.enroll_class c WHERE c.lop = ?1) WHERE ma = ?1";
  if (!draft_require_init(draft, "a repair")) return;
  for (const Mend *mend = find_mends(draft); mend && !draft->db->rc; mend = mend->next) {
    db_write(draft->db, tallies_sql, PARAMS(as_text(mend->code), as_integer(mend->capacity)));
    db_write_exactly(draft->db, 1, "lop", counter_sql, PARAMS(as_text(mend->code)));
    Class *lop = class_named(draft, mend->code);
    if (lop) draft_log(draft, "repaired", lop, NULL, NULL);
    settle_later(draft, lop);
    ++*(i64 *)mended;
  }
}

i64 ledger_repair(Ledger *ledger) {
  i64 mended = 0;
  draft_transact(ledger, repair_classes, &mended);
  return mended;
}
