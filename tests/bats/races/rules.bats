#!/usr/bin/env bats
# A rule is decided under the same lock as the seat, whoever else is writing.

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

@test "$JOURNAL: a pool's last seat goes to one of two classes" {
  add_classes A 20 5
  add_classes B 20 5
  sql_gives "SELECT enroll_init();
    INSERT INTO enroll_pool SELECT 'P' || value, 1 FROM generate_series(1, 20);
    INSERT INTO enroll_pooled SELECT ma, 'P' || substr(ma, 2) FROM lop WHERE ma GLOB '[AB][0-9]*'" ok
  open_shells a b

  ask a "BEGIN; SELECT enroll('A1', 'SV10');" enrolled
  send_until_blocked b "SELECT enroll('B1', 'SV11'), json_extract(enroll_detail(), '\$.with');"
  ask a 'COMMIT;' ''
  unblocked_with b 'full|P1'

  for pool in {2..20}; do
    race a "SELECT enroll('A$pool', 'SV10');" b "SELECT enroll('B$pool', 'SV11');"
    either_way_round enrolled full
  done
  sql_gives 'SELECT count(*), count(DISTINCT pool), enroll_check()
    FROM dangky JOIN enroll_pooled USING (lop)' '20|20|ok'
}

@test "$JOURNAL: an enrolment sees a payment if and only if that committed first" {
  sql_gives 'SELECT enroll_init()' ok
  add_classes C 1 50
  plain_sql ".read '$ROOT/sql/rules/unpaid-fees.sql'" \
    "INSERT INTO fee SELECT 'SV' || value, 'tuition', 100, 0 FROM generate_series(10, 31)"
  open_shells plain_bursar desk

  # The desk's call begins in debt, and waits for the lock while the payment is made.
  ask plain_bursar "BEGIN; UPDATE fee SET paid = 100 WHERE sinh_vien IN ('SV10', 'SV11');" ''
  send_until_blocked desk "SELECT enroll('C1', 'SV10');"
  ask plain_bursar 'COMMIT;' ''
  unblocked_with desk enrolled

  # It begins clear of debt, and waits while the payment bounces.
  ask plain_bursar "BEGIN; UPDATE fee SET paid = 0 WHERE sinh_vien = 'SV11';" ''
  send_until_blocked desk "SELECT enroll('C1', 'SV11');"
  ask plain_bursar 'COMMIT;' ''
  unblocked_with desk blocked

  # The bursar counts the student's seats while paying: there can be none yet.
  local seated=1
  for student in SV{12..31}; do
    race plain_bursar "BEGIN IMMEDIATE; UPDATE fee SET paid = 100 WHERE sinh_vien = '$student';
      SELECT count(*) FROM dangky WHERE sinh_vien = '$student'; COMMIT;" \
      desk "SELECT enroll('C1', '$student');"
    if [[ $ANSWERS == 0/enrolled ]]; then seated=$((seated + 1)); else same "$ANSWERS" 0/blocked; fi
  done
  sql_gives "SELECT enrolled, enroll_check() FROM seats WHERE lop = 'C1'" "$seated|ok"
}
