#!/usr/bin/env bats
# Two shells ask for a course that has one lab seat left.

load ../shells

# Courses K1 to K30, each with a lecture A of five seats and a lab B of one.
add_courses() {
  add_classes A 30 5
  add_classes B 30 1
  sql_gives "SELECT enroll_init();
    INSERT INTO enroll_section(lop, course, kind)
      SELECT kind || value, 'K' || value, kind
      FROM generate_series(1, 30), (SELECT 'A' AS kind UNION SELECT 'B')" ok
}

start_rush() {
  [[ $JOURNAL == wal ]] || skip 'rush mode needs WAL'
  add_courses
  sql "SELECT enroll_config('rush', 1)"
}

race_for_the_labs() {
  local call
  open_shells a b
  for course in K{1..30}; do
    call="SELECT enroll_courses('[\"$course\"]', 'ID') || json_array_length(enroll_detail(), '\$.classes');"
    race a "${call/ID/SV01}" b "${call/ID/SV02}"
    either_way_round enrolled2 full0
  done
  sql_gives "SELECT count(*), count(DISTINCT substr(lop, 2) || sinh_vien), enroll_check()
    FROM dangky WHERE lop GLOB '[AB][0-9]*'" '60|30|ok'
}

@test "$JOURNAL: the last lab seat goes to one student, and the other gets no lecture" {
  add_courses
  race_for_the_labs
}

@test "$JOURNAL: the same in rush mode" {
  start_rush
  race_for_the_labs
}

@test "$JOURNAL: one who waits for the lock plans afresh, and takes the other lab" {
  add_courses
  sql "UPDATE enroll_section SET course = 'K1' WHERE lop = 'B2'"
  open_shells a b
  ask a "BEGIN; SELECT enroll_courses('[\"K1\"]', 'SV01');" enrolled
  send_until_blocked b "SELECT enroll_courses('[\"K1\"]', 'SV02');"
  ask a 'COMMIT;' ''
  unblocked_with b enrolled
  sql_gives "SELECT lop, sinh_vien FROM dangky WHERE lop GLOB 'B?'" 'B1|SV01 B2|SV02'
}

@test "$JOURNAL: in rush mode, a plan too large for the queue comes back whole" {
  start_rush
  open_shells a b
  local wishes call
  wishes=$(seq -s, 1 95)
  for course in K{1..10}; do
    call="SELECT enroll_courses('[\"$course\",$wishes]', 'ID') || json_array_length(enroll_detail(), '\$.unmet');"
    race a "${call/ID/SV01}" b "${call/ID/SV02}"
    either_way_round partial95 full96
  done
}
