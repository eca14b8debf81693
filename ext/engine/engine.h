/* The one decision behind every change of seats. */
#ifndef ENROLL_ENGINE_H
#define ENROLL_ENGINE_H

#include "store/draft.h"

PRIVATE void engine_decide(Draft *draft, const Request *request, Answer *answer);

#endif
