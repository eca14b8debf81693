/* enroll_request: the first answer to each request id. */
#ifndef ENROLL_ANSWERS_H
#define ENROLL_ANSWERS_H

#include "store/draft.h"

/* The call as text, less the student, who has a column so as to compare as an id. The caller frees it. */
PRIVATE char *answers_describe_call(Draft *draft, const Request *request);

/* Where the texts of this request's answer are kept. */
static inline Arena *draft_answers(Draft *draft, const Request *request) {
  return request->answers ? request->answers : &draft->arena;
}

typedef enum Recall { RECALL_NEW_ID, RECALL_SAME_CALL, RECALL_OTHER_CALL } Recall;

PRIVATE Recall answers_recall(Draft *draft, const Request *request, const char *call,
                              Answer *answer);

/* Writes at once, so it needs the guard. */
PRIVATE void answers_remember(Draft *draft, const Request *request, const char *call,
                              const Answer *answer);

#endif
