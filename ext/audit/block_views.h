/* Block views that fail, or that silently block nobody. */
#ifndef ENROLL_BLOCK_VIEWS_H
#define ENROLL_BLOCK_VIEWS_H

#include "audit/findings.h"

PRIVATE void audit_block_views(Findings *findings, const Schema *schema);

#endif
