/* The waiters whose seat the user's own schema has refused during a call. See engine/trial.c. */
#ifndef ENROLL_REJECTIONS_H
#define ENROLL_REJECTIONS_H

#include "db/map.h"

/* The values are stored in enroll_claim.rejected. */
typedef enum Rejected { NOT_REJECTED = 0, REJECTED_BY_KEY = 1, REJECTED_BY_WRITE = 2 } Rejected;

typedef struct Rejections {
  bool promoted;   /* this attempt at the call has promoted someone */
  bool tries_each; /* an attempt has failed, so each promotion is tried out first */
  int count;
  Arena arena;
  Map causes;
} Rejections;

/* Whether an error with this code can come from a constraint or a trigger. */
static inline bool is_rejection(int rc) {
  return (rc & 0xff) == SQLITE_CONSTRAINT || rc == SQLITE_MISMATCH || rc == SQLITE_ERROR;
}

PRIVATE void rejections_add(Rejections *rejections, const char *code, const char *student,
                            const char *cause);

/* The cause, or NULL. */
PRIVATE const char *rejections_find(const Rejections *rejections, const char *code,
                                    const char *student);
PRIVATE void rejections_forget(Rejections *rejections);

#endif
