/* enroll_merge(). */
#ifndef ENROLL_MERGE_H
#define ENROLL_MERGE_H

#include "store/ledger.h"
#include "store/request.h"

/* Is told each student of the old class and their word. start() comes first, and again if the merge is retried. */
typedef struct MergeReport {
  void (*start)(void *argument);
  void (*tell)(void *argument, const char *code, const char *student, Outcome outcome);
  void *argument;
} MergeReport;

/* The answer is `changed`, or the first refusal, and then nothing has changed. */
PRIVATE void admin_merge(Ledger *ledger, const char *old_code, const char *new_code,
                         const MergeReport *report, Answer *answer);

#endif
