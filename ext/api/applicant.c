/* A view that lists students from a table cannot stop one who is in no table. This one can. */
#include "api/applicant.h"

void sql_enroll_applicant(Call *call) {
  const Change *change = call->ledger->judging;
  if (change && change->asked)
    sqlite3_result_text(call->context, change->student, -1, SQLITE_TRANSIENT);
}
