/*
** enroll_pool_use keeps each pool's total, so that a call does not add up its classes. The total is
** good for one stamp, and a write by hand deletes it. Counting it again also marks each class's row
** with its pool, which is how the triggers and pool_load_claimed() find their way.
*/
#include "store/pool.h"

static void load_listed(Draft *draft, const char *sql, const char *pool) {
  Db *db = draft->db;
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(pool))); row; row = db_next(db, row)) {
    const char *code = db_text(db, row, 0);
    if (code) class_find(draft, code, NULL);
  }
}

static void count_pool(Draft *draft, PoolUse *use) {
  for (const Spelling *name = catalog_spellings(draft->catalog, use->pool->name); name;
       name = name->next) {
    load_listed(draft, "SELECT lop FROM main.enroll_pooled WHERE pool = ?1", name->text);
  }
  for (const Class *lop = use->classes; lop; lop = lop->next_in_pool)
    use->taken += lop->enrolled + lop->held;
  use->has_claimed = use->changed = true;
}

void pool_join(Draft *draft, Class *lop, const char *stored_pool) {
  static const char sql[] = "SELECT taken FROM main.enroll_pool_use WHERE pool = ?1 AND stamp = ?2";
  const char *name = map_key(&lop->section->pool->name->node);
  PoolUse *use = lop->pool = map_intern(&draft->pools, name, sizeof *use);
  if (!use) return;
  lop->next_in_pool = use->classes;
  use->classes = lop;
  bool trusted = !draft->schema->outdated;
  if (trusted && (!stored_pool || strcmp(stored_pool, name) != 0)) class_touch_row(draft, lop);
  if (use->pool) return;

  use->pool = lop->section->pool;
  sqlite3_stmt *row =
      trusted ? db_query(draft->db, sql, PARAMS(as_text(name), as_integer(draft->stamp))) : NULL;
  bool known = row && class_read_count(row, 0, &use->taken);
  db_done(draft->db, row);
  if (!known) count_pool(draft, use);
  for (const Item *code = use->pool->reserved; code; code = code->next) {
    if (code->spelling) class_find(draft, code->spelling, NULL);
  }
}

Kept pool_kept_seats(const Draft *draft, const PoolUse *use) {
  Kept all = {0};
  for (const Class *lop = use && use->pool->reserved ? use->classes : NULL; lop;
       lop = lop->next_in_pool) {
    if (!lop->reserve_use || class_free_seats(lop) == 0) continue;
    Kept kept = reserve_kept(lop->section, lop->reserve_use + 1, draft->now, NULL);
    all.seats += smaller(kept.seats, class_free_seats(lop));
    if (kept.cohort && (!all.cohort || strcmp(kept.cohort, all.cohort) < 0))
      all.cohort = kept.cohort;
  }
  return all;
}

void pool_load_claimed(Draft *draft, PoolUse *use) {
  static const char sql[] = "SELECT lop FROM main.enroll_class INDEXED BY enroll_class_pool"
                            " WHERE pool = ?1 AND (held > 0 OR waiting > 0)";
  if (!use->has_claimed && draft->has_claims) load_listed(draft, sql, map_key(&use->node));
  use->has_claimed = true;
}

void pools_write(Draft *draft) {
  for (PoolUse *use = map_first(&draft->pools); use; use = map_next(use)) {
    if (!use->changed) continue;
    use->changed = false;
    /* A user's trigger may have seated someone in another of its classes. */
    if (draft->schema->user_triggers) {
      db_write(draft->db, "DELETE FROM main.enroll_pool_use WHERE pool = ?1",
               PARAMS(as_text(map_key(&use->node))));
    } else {
      db_write(
          draft->db, "REPLACE INTO main.enroll_pool_use(pool, stamp, taken) VALUES(?1, ?2, ?3)",
          PARAMS(as_text(map_key(&use->node)), as_integer(draft->stamp), as_integer(use->taken)));
    }
  }
}
