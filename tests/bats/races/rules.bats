#!/usr/bin/env bats
# One student in two browser tabs: a rule is decided under the same lock as the seat.

load ../shells

# one_of_two_succeeds RULES REFUSAL: each of 30 students asks for CSDL and GT1 at once.
one_of_two_succeeds() {
  sql_gives "SELECT enroll_init(); $1" ok
  open_shells a b

  ask a "BEGIN; SELECT enroll('CSDL', 'SV10');" enrolled
  send_until_blocked b "SELECT enroll('GT1', 'SV10');"
  ask a 'COMMIT;' ''
  unblocked_with b "$2"

  for student in SV{11..39}; do
    race a "SELECT enroll('CSDL', '$student');" b "SELECT enroll('GT1', '$student');"
    either_way_round enrolled "$2"
  done
  sql_gives "SELECT count(*), count(DISTINCT sinh_vien), enroll_check()
    FROM dangky WHERE sinh_vien >= 'SV10'" '30|30|ok'
}

@test "$JOURNAL: of two clashing classes, exactly one is taken" {
  one_of_two_succeeds "INSERT INTO enroll_meeting(lop, day, starts, ends)
    VALUES ('CSDL', 'Mon', '09:00', '11:00'), ('GT1', 'Mon', '10:00', '12:00')" time_clash
}

@test "$JOURNAL: of two classes that together pass the credit limit, exactly one is taken" {
  one_of_two_succeeds "
    INSERT INTO enroll_section(lop, course, kind) VALUES ('CSDL', 'IT1', 'LT'), ('GT1', 'MI1', 'LT');
    INSERT INTO enroll_course VALUES ('IT1', 3), ('MI1', 4);
    INSERT INTO enroll_student(sinh_vien, max_credits)
      SELECT 'SV' || value, 6 FROM generate_series(10, 39)" credit_limit
}
