/* enroll_applicant(): the student whom a block view is being asked about. */
#ifndef ENROLL_APPLICANT_H
#define ENROLL_APPLICANT_H

#include "api/functions.h"

PRIVATE void sql_enroll_applicant(Call *call);

#endif
