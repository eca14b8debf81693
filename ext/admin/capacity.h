/* What a DBA does to classes. */
#ifndef ENROLL_CAPACITY_H
#define ENROLL_CAPACITY_H

#include "store/draft.h"

typedef enum IfExists { IF_EXISTS_FAIL, IF_EXISTS_SKIP, IF_EXISTS_RESIZE } IfExists;

PRIVATE void admin_add_class(Ledger *ledger, const char *code, i64 capacity, IfExists if_exists);
PRIVATE void admin_resize_class(Ledger *ledger, const char *code, i64 capacity);
PRIVATE void admin_rename_class(Ledger *ledger, const char *code, const char *new_code);
PRIVATE void admin_remove_class(Ledger *ledger, const char *code);

/* Sets the capacity in a draft, and logs it. Only a cancellation leaves the class closed. */
PRIVATE void capacity_set(Draft *draft, Class *lop, i64 capacity, bool cancelled);

/* Returns how many students lost a seat, a hold or a wait. */
PRIVATE i64 admin_cancel_class(Ledger *ledger, const char *code);

#endif
