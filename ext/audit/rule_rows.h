/* Rule rows that cannot be understood, or can never apply. */
#ifndef ENROLL_RULE_ROWS_H
#define ENROLL_RULE_ROWS_H

#include "audit/findings.h"
#include "store/ledger.h"

PRIVATE void audit_rule_rows(Findings *findings, Ledger *ledger);

#endif
