/* full: a new seat or hold needs a free seat in its class, and in the class's pool. */
#include "rules/rules.h"

static void list_reserved_classes(Catalog *catalog, Pool *pool) {
  static const char sql[] = "SELECT lop FROM main.enroll_pooled p WHERE pool = ?1"
                            " AND EXISTS(SELECT 1 FROM main.enroll_reserve r WHERE r.lop = p.lop)";
  Db *db = catalog->db;
  pool->reserved = NULL;
  for (const Spelling *name = catalog_spellings(catalog, pool->name); name; name = name->next) {
    for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(name->text))); row;
         row = db_next(db, row)) {
      Item *lop = ARENA_NEW(&catalog->arena, Item, 1);
      if (!lop) continue;
      *lop = (Item){pool->reserved, NULL, arena_copy(&catalog->arena, db_text(db, row, 0))};
      pool->reserved = lop;
    }
  }
}

static void load_pool(Catalog *catalog, void *subject, const RuleRow *row) {
  Pool *pool = subject;
  pool->spelling = row_text(catalog, row, 0);
  pool->capacity = row->numbers[1];
  list_reserved_classes(catalog, pool);
}

static const RuleTable pool_table = {
    .name = "enroll_pool",
    .since = 2,
    .fields = {NEEDS("pool", FIELD_POOL), NEEDS("capacity", FIELD_COUNT)},
    .unique = "pool",
    .load = load_pool,
};

/* A pool with no capacity limits nothing, and enroll_check() says so. */
static void load_pooled(Catalog *catalog, void *subject, const RuleRow *row) {
  const Pool *pool = catalog_pool(catalog, db_text(catalog->db, row->cells, 1));
  if (pool && pool->spelling) ((Section *)subject)->pool = pool;
}

static const RuleTable pooled_table = {
    .name = "enroll_pooled",
    .since = 2,
    .fields = {NEEDS("lop", FIELD_CLASS), NEEDS("pool", FIELD_POOL)},
    .unique = "lop",
    .index = "enroll_pooled_pool",
    .on = "pool",
    .load = load_pooled,
};

static bool full_objects(Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    if (entry_arrives(entry) &&
        (entry->free <= 0 || pool_growth(change, entry) > entry->pool_free) &&
        !permit_waives(change, entry, OUTCOME_FULL)) {
      return object(verdict, entry, entry->free <= 0 ? NULL : entry->section->pool->spelling);
    }
  }
  return false;
}

const Rule *full_rule(void) {
  static const Rule rule = {OUTCOME_FULL, full_objects, RULE_ALWAYS, {&pool_table, &pooled_table}};
  return &rule;
}
