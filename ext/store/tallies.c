/* Writes what a true count gives. */
#include "store/tallies.h"

#define IS_UNRECORDED "NOT EXISTS(SELECT 1 FROM main.enroll_class k WHERE k.lop = l.{class_code})"

/* clang-format off */
#define RECORD(which, freed)                                                                       \
  "REPLACE INTO main.enroll_class(lop, capacity, enrolled, held, waiting, tickets, drift, freed,"  \
  " cancelled) SELECT lop, capacity, iif(drift = 0, NULL, enrolled), held, waiting,"               \
  "  iif(counts_are_sound, kept_tickets, tickets), drift, " freed ", cancelled"                    \
  " FROM (" COUNTED_CLASSES(which) ")"
/* clang-format on */

void tallies_record(const Schema *schema, bool all, bool missed_deletes) {
  static const char bad_sql[] = "SELECT l.{class_code}, quote(l.{seats_left}) FROM main.{classes} l"
                                " WHERE typeof(l.{seats_left}) <> 'integer' AND " IS_UNRECORDED;
  static const char gone_sql[] =
      "DELETE FROM main.enroll_class WHERE NOT EXISTS(SELECT 1 FROM main.{classes} l WHERE l.{class_code} = enroll_class.lop)";
  Db *db = schema->db;
  sqlite3_stmt *row = db_query(db, bad_sql, NULL);
  if (row) {
    db_fail(db, SQLITE_MISMATCH, "%s of class %Q is %s, not an integer; correct it first",
            schema_name(schema, ROLE_SEATS_LEFT), db_text(db, row, 0), db_text(db, row, 1));
  }
  db_done(db, row);
  if (all) db_write(db, gone_sql, NULL);
  db_write(db,
           RECORD("?1 OR " IS_UNRECORDED, "freed + max(0, ?2 * coalesce(drift - kept_drift, 0))"),
           PARAMS(as_integer(all), as_integer(missed_deletes)));
}

/* The seats that look lost may be those rows, under a code that their class once had. */
static void refuse_beside_orphans(Draft *draft, const char *code) {
  Db *db = draft->db;
  sqlite3_stmt *row = db_query(db, ORPHAN_SEATS, NULL);
  if (row) {
    db_fail(
        db, SQLITE_CONSTRAINT,
        "it would give out seats of class %Q, but student %Q has a seat in %Q, which is not in %s and "
        "may be the same class; move or delete such rows of %s first (enroll_check() lists them)",
        code, db_text(db, row, 0), db_text(db, row, 1), schema_name(draft->schema, ROLE_CLASSES),
        schema_name(draft->schema, ROLE_ENROLLMENTS));
  }
  db_done(db, row);
}

static Mend *find_mends(Draft *draft) {
  static const char sql[] =
      "SELECT lop, room, printf('seats left %s -> %d', quote(con_lai), room), capacity_is_sound AND con_lai_due < room"
      " FROM (" COUNTED_CLASSES(
          "1") ") WHERE NOT (" TALLIES_ARE_SOUND
               " AND typeof(con_lai) = 'integer' AND con_lai = room) ORDER BY lop DESC";
  Db *db = draft->db;
  Mend *mends = NULL;
  const char *raised = NULL;
  for (sqlite3_stmt *row = db_query(db, sql, NULL); row; row = db_next(db, row)) {
    Mend *mend = ARENA_NEW(&draft->arena, Mend, 1);
    if (!mend) continue;
    *mend = (Mend){mends, arena_copy(&draft->arena, db_text(db, row, 0)),
                   sqlite3_column_int64(row, 1), arena_copy(&draft->arena, db_text(db, row, 2))};
    mends = mend;
    if (sqlite3_column_int(row, 3)) raised = mend->code;
  }
  if (raised) refuse_beside_orphans(draft, raised);
  return mends;
}

const Mend *tallies_repair(Draft *draft) {
  Db *db = draft->db;
  const Mend *mends = find_mends(draft);
  for (const Mend *mend = mends; mend; mend = mend->next) {
    const Param *params = PARAMS(as_text(mend->code));
    /* First, since a lost capacity is taken from the old counter. */
    db_write(db, RECORD("l.{class_code} = ?1", "0"), params);
    db_write_exactly(
        db, 1, schema_name(draft->schema, ROLE_CLASSES),
        "UPDATE {or_fail} main.{classes} SET {seats_left} = ?2 WHERE {class_code} = ?1",
        PARAMS(as_text(mend->code), as_integer(mend->room)));
    db_write(db, "UPDATE main.enroll_class SET drift = NULL WHERE lop = ?1", params);
  }
  if (mends) db_write(db, "DELETE FROM main.enroll_pool_use", NULL);
  return mends;
}
