/* The bodies of the SQL functions, by file. enroll.c registers them. */
#ifndef ENROLL_FUNCTIONS_H
#define ENROLL_FUNCTIONS_H

#include "api/call.h"

/* seat_functions.c */
PRIVATE void sql_change_seats(Call *call);
PRIVATE void sql_enroll_can(Call *call);
PRIVATE void sql_enroll_can_change(Call *call);
PRIVATE void sql_enroll_plan(Call *call);

/* batch_function.c */
PRIVATE void sql_enroll_batch(Call *call);
PRIVATE void sql_enroll_allocate(Call *call);

/* admin.c */
PRIVATE void sql_enroll_init(Call *call);
PRIVATE void sql_enroll_cancel(Call *call);
PRIVATE void sql_enroll_merge(Call *call);
PRIVATE void sql_enroll_actor(Call *call);
PRIVATE void sql_enroll_sweep(Call *call);
PRIVATE void sql_enroll_check(Call *call);
PRIVATE void sql_enroll_repair(Call *call);
PRIVATE void sql_enroll_config(Call *call);
PRIVATE void sql_enroll_clock(Call *call);

/* explain.c */
PRIVATE void sql_enroll_detail(Call *call);
PRIVATE void sql_enroll_message(Call *call);
PRIVATE void sql_enroll_version(Call *call);

/* readers.c */
PRIVATE void sql_enroll_parse(Call *call);
PRIVATE void sql_enroll_problem(Call *call);
PRIVATE void sql_enroll_validate(Call *call);
PRIVATE void sql_enroll_trim(Call *call);
PRIVATE void sql_enroll_rule_id(Call *call);

#endif
