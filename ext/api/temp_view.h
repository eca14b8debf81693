/* enroll_temp_view(): how the import recipes give names to a spreadsheet's columns. */
#ifndef ENROLL_TEMP_VIEW_H
#define ENROLL_TEMP_VIEW_H

#include "api/functions.h"

PRIVATE void sql_enroll_temp_view(Call *call);

#endif
