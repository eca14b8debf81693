/* enroll_repair(): makes every counter agree with its rows again. */
#include "admin/repair.h"

#include "engine/locking.h"
#include "engine/settle.h"
#include "store/log.h"
#include "store/tallies.h"

static void repair_classes(Draft *draft, void *argument) {
  i64 *mended = argument;
  *mended = 0;
  if (!draft_require_init(draft, "a repair")) return;
  for (const Mend *mend = tallies_repair(draft); mend; mend = mend->next) {
    Class *lop = class_named(draft, mend->code);
    if (lop) log_event(draft, EVENT_REPAIRED, lop, NULL, mend->note);
    settle_later(draft, lop);
    ++*mended;
  }
}

i64 admin_repair(Ledger *ledger) {
  i64 mended = 0;
  engine_transact(ledger, repair_classes, &mended);
  return mended;
}
