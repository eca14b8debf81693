/* A connection's ledger: its clock, the format it understands, and its end. */
#include "store/ledger.h"

/* 1970-01-01 as a VFS tells the time: in milliseconds of the Julian day count. */
#define UNIX_EPOCH_MILLISECONDS 210866760000000LL

/* From the connection's VFS, so that it agrees with SQL's 'now'. */
i64 ledger_now(Ledger *ledger) {
  if (ledger->clock_fixed) return ledger->clock;
  Db *db = &ledger->db;
  sqlite3_vfs *vfs = db_vfs(db);
  i64 milliseconds = UNIX_EPOCH_MILLISECONDS;
  if (!vfs || vfs->iVersion < 2 || !vfs->xCurrentTimeInt64) vfs = sqlite3_vfs_find(NULL);
  if (vfs->iVersion < 2 || !vfs->xCurrentTimeInt64 || vfs->xCurrentTimeInt64(vfs, &milliseconds)) {
    db_fail(db, SQLITE_ERROR, "the VFS cannot tell the time; set it with enroll_clock()");
  }
  return larger(0, (milliseconds - UNIX_EPOCH_MILLISECONDS) / 1000);
}

void ledger_init(Ledger *ledger, sqlite3 *handle) {
  *ledger =
      (Ledger){.db.handle = handle, .schema.db = &ledger->db, .rejections.arena.db = &ledger->db};
}

void ledger_free(Ledger *ledger) {
  promoted_forget(&ledger->promoted);
  rejections_forget(&ledger->rejections);
  catalog_free(&ledger->catalog);
  schema_free(&ledger->schema);
  db_clear_error(&ledger->db);
  sqlite3_free(ledger->db.cache);
}
