/* What the engine would do if there were no rules: read no rule table, and ask only for a free
 * seat. bench.mk renames these two functions, so that they stand beside the real ones. */

#include "rules/rules.h"

void catalog_sync(Catalog *catalog, Db *db, const CatalogSource *source) {
  (void)catalog, (void)db, (void)source;
}

Verdict rules_judge(Change *change, unsigned rules) {
  Verdict verdict = {0};
  if ((rules & RULE(OUTCOME_FULL)) && full_rule()->objects(change, &verdict))
    verdict.refusal = OUTCOME_FULL;
  return verdict;
}
