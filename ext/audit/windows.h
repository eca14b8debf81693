/* Windows that restrict nothing. */
#ifndef ENROLL_WINDOWS_H
#define ENROLL_WINDOWS_H

#include "audit/findings.h"

PRIVATE void audit_windows(Findings *findings);

#endif
