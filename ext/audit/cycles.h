/* Courses that must come before themselves. */
#ifndef ENROLL_CYCLES_H
#define ENROLL_CYCLES_H

#include "audit/findings.h"

PRIVATE void audit_requisite_cycles(Findings *findings);

#endif
