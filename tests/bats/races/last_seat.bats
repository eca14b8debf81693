#!/usr/bin/env bats
# Two shells want the last seat.

load ../shells

# naive_read CLASS, naive_write CLASS STUDENT: the script that the extension replaces.
naive_read() {
  echo "CREATE TEMP TABLE seen AS SELECT con_lai FROM lop WHERE ma = '$1';"
}

naive_write() {
  echo "UPDATE lop SET con_lai = (SELECT max(con_lai - 1, 0) FROM seen) WHERE ma = '$1';
    INSERT INTO dangky SELECT '$1', '$2' FROM seen WHERE con_lai > 0;
    SELECT iif(con_lai > 0, 'enrolled', 'full') FROM seen;
    DROP TABLE seen;"
}

# Like an application, it computes for a few milliseconds in between, so one core can interleave it.
naively() {
  naive_read "$1"
  echo 'SELECT 1 FROM generate_series(1, 300000) WHERE value + 0 < 0;'
  naive_write "$@"
}

by_extension() {
  echo "SELECT enroll('$1', '$2');"
}

# race_for_last_seats NAME METHOD NAME METHOD: fails at the first of 200 seats that is not sold once.
race_for_last_seats() {
  add_classes C 200 1
  open_shells "$1" "$3"
  for class in C{1..200}; do
    race "$1" "$("$2" "$class" SV01)" "$3" "$("$4" "$class" SV02)"
    either_way_round enrolled full || return
  done
  same "$(classes_sold_once)" 200
}

last_seat_went_to() {
  same "$(plain_sql "SELECT sinh_vien, con_lai FROM dangky JOIN lop ON ma = lop
                     WHERE lop = 'CTDL' AND sinh_vien IN ('SV01', 'SV02') ORDER BY 1")" "$1"
}

@test "$JOURNAL: both see a seat, the second waits for the first's commit and hears full" {
  open_shells a b
  ask a "BEGIN; SELECT enroll('CTDL', 'SV01');" enrolled
  ask b "SELECT enroll_can('CTDL', 'SV02');" enrolled
  send_until_blocked b "SELECT enroll('CTDL', 'SV02');"
  ask a 'COMMIT;' ''
  unblocked_with b full
  ask b "SELECT enroll('CTDL', 'SV01');" already_enrolled
  last_seat_went_to 'SV01|0'
}

@test "$JOURNAL: the second gets the seat when the first rolls back" {
  open_shells a b
  ask a "BEGIN; SELECT enroll('CTDL', 'SV01');" enrolled
  send_until_blocked b "SELECT enroll('CTDL', 'SV02');"
  ask a 'ROLLBACK;' ''
  unblocked_with b enrolled
  last_seat_went_to 'SV02|0'
}

@test "$JOURNAL: the second gets the seat when the first is killed before its commit" {
  open_shells a b
  ask a "BEGIN; SELECT enroll('CTDL', 'SV01');" enrolled
  send_until_blocked b "BEGIN; SELECT enroll('CTDL', 'SV02');"
  kill_shell a
  unblocked_with b enrolled
  ask b 'COMMIT;' ''
  last_seat_went_to 'SV02|0'
}

@test "$JOURNAL: a lock held past the timeout is an error, not full" {
  open_shells a b
  ask a "BEGIN; SELECT enroll('CTDL', 'SV01');" enrolled
  send b $'.timeout 20\n'"SELECT enroll('CTDL', 'SV02');"
  receive b
  [[ $ANSWER == *"enroll: "*locked* && $ANSWER != *full* ]]
  ask a 'ROLLBACK;' ''
  ask b "SELECT enroll('CTDL', 'SV02');" enrolled
}

@test "$JOURNAL: 200 free races each give one enrolled and one full" {
  race_for_last_seats a by_extension b by_extension
}

@test "$JOURNAL: 200 free races against a hand-written client" {
  race_for_last_seats a by_extension plain by_hand
}

@test "$JOURNAL: 200 free races against a hand-written client after enroll_init()" {
  sql_gives 'SELECT enroll_init()' ok
  race_for_last_seats a by_extension plain by_hand
  sql_gives 'SELECT enroll_check()' ok
}

@test "$JOURNAL: control: the naive script oversells when both read before either writes" {
  open_shells plain_a plain_b
  ask plain_a "$(naive_read CTDL)" ''
  ask plain_b "$(naive_read CTDL)" ''
  ask plain_a "$(naive_write CTDL SV01)" enrolled
  ask plain_b "$(naive_write CTDL SV02)" enrolled
  last_seat_went_to 'SV01|0 SV02|0'
}

@test "$JOURNAL: control: the free race catches the naive script overselling" {
  race_for_last_seats plain_a naively plain_b naively 2>/dev/null || true
  same "$ANSWERS" enrolled/enrolled
}
