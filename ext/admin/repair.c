/* enroll_repair(): makes every counter agree with its rows again. */
#include "admin/repair.h"

#include "audit/audit.h"
#include "engine/locking.h"
#include "engine/settle.h"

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

i64 admin_repair(Ledger *ledger) {
  i64 mended = 0;
  engine_transact(ledger, repair_classes, &mended);
  return mended;
}
