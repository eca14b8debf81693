/* Seats that break a rule. */
#ifndef ENROLL_TIMETABLES_H
#define ENROLL_TIMETABLES_H

#include "audit/findings.h"
#include "store/ledger.h"

PRIVATE void audit_timetables(Findings *findings, Ledger *ledger);

#endif
