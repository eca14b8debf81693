/* enroll_sweep(): settles every class that has something due. */
#include "admin/sweep.h"

#include "engine/locking.h"
#include "engine/settle.h"
#include "store/claims.h"

static void sweep_classes(Draft *draft, void *settled) {
  if (!draft_require_init(draft, "a sweep")) return;
  claims_visit_due_classes(draft, settle_later);
  settle_now(draft);
  *(i64 *)settled = draft->settled;
}

i64 admin_sweep(Ledger *ledger) {
  i64 settled = 0;
  engine_transact(ledger, sweep_classes, &settled);
  return settled;
}
