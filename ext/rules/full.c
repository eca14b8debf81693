/* full: a new seat or hold needs a free seat in its class, and in the class's pool. */
#include "rules/rules.h"

static void load_pool(Catalog *catalog, void *subject, const RuleRow *row) {
  Pool *pool = subject;
  pool->spelling = row_text(catalog, row, 0);
  pool->capacity = row->numbers[1];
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

/* The change's own drops make room in the pool, and its earlier adds use it. */
static bool overfills_pool(const Change *change, const Entry *entry) {
  const Pool *pool = entry->section ? entry->section->pool : NULL;
  if (!pool) return false;
  i64 growth = 0;
  FOR_EACH_ENTRY (other, change) {
    if (other->section->pool != pool) continue;
    growth += other <= entry && entry_arrives(other);
    growth -= other->at[BEFORE] != ABSENT && other->at[AFTER] == ABSENT;
  }
  return growth > entry->pool_free;
}

static bool full_objects(Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    if (entry_arrives(entry) && (entry->free <= 0 || overfills_pool(change, entry)) &&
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
