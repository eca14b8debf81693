/* reserved: a student takes a seat kept for their cohort, or one kept for nobody, in the class and in its pool. */
#include "rules/reserve.h"

#include "rules/rules.h"

static void load_reserve(Catalog *catalog, void *subject, const RuleRow *row) {
  Section *section = subject;
  const Name *cohort = row_name(catalog, row, 1);
  Reserve *reserve = ARENA_NEW(&catalog->arena, Reserve, 1);
  /* enroll_check() reports a second row for one cohort. */
  if (!reserve || reserve_index(section, cohort) >= 0) return;
  *reserve = (Reserve){section->reserves, cohort, row_text(catalog, row, 1), row->numbers[2],
                       or_never(row->numbers[3])};
  section->reserves = reserve;
  section->reserve_count++;
}

static const RuleTable reserve_table = {
    .name = "enroll_reserve",
    .since = 1,
    .fields = {NEEDS("lop", FIELD_CLASS), NEEDS("cohort", FIELD_COHORT),
               NEEDS("seats", FIELD_COUNT), MAYBE("until", FIELD_INSTANT)},
    .unique = "lop, cohort",
    .order = "cohort",
    .load = load_reserve,
};

Kept reserve_kept(const Section *section, const i64 *use, i64 now, const Name *cohort) {
  Kept kept = {0};
  int index = 0;
  for (const Reserve *reserve = use ? section->reserves : NULL; reserve;
       reserve = reserve->next, index++) {
    if (now >= reserve->until || use[index] >= reserve->seats) continue;
    kept.seats += reserve->seats - use[index];
    kept.cohorts |= reserve_bit(index);
    if (!kept.cohort) kept.cohort = reserve->spelling;
    if (reserve->cohort == cohort) kept.for_student = true;
  }
  return kept;
}

int reserve_index(const Section *section, const Name *cohort) {
  int index = 0;
  for (const Reserve *reserve = section->reserves; reserve; reserve = reserve->next, index++) {
    if (reserve->cohort == cohort) return index;
  }
  return -1;
}

static bool reserve_objects(Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    /* A seat over capacity, by permit, is taken from nobody. */
    if (!entry_arrives(entry) || entry->free <= 0) continue;
    Kept kept =
        reserve_kept(entry->section, entry->reserve_use, change->now, change->profile->cohort);
    i64 growth = pool_growth(change, entry), left_in_pool = entry->pool_free - growth;
    bool kept_in_pool = growth > 0 && left_in_pool >= 0 && left_in_pool < entry->pool_kept.seats;
    if ((entry->free <= kept.seats || kept_in_pool) && !kept.for_student &&
        !permit_waives(change, entry, OUTCOME_RESERVED)) {
      return object(verdict, entry,
                    entry->free <= kept.seats ? kept.cohort : entry->pool_kept.cohort);
    }
  }
  return false;
}

const Rule *reserve_rule(void) {
  static const Rule rule = {OUTCOME_RESERVED, reserve_objects, 0, {&reserve_table}};
  return &rule;
}
