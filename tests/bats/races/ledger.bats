#!/usr/bin/env bats
# Races and lost replies over the rest of a seat's life. Each race is run on 30 classes.

load ../shells

# Classes C1 to C30 of one seat, each taken by SV01, and shells a and b.
sell_out() {
  add_classes C 30 1
  sql_gives "SELECT enroll_init();
    SELECT sum(enroll('C' || value, 'SV01') = 'enrolled') FROM generate_series(1, 30)" 'ok 30'
  open_shells a b
}

@test "$JOURNAL: a client killed after its commit resends and gets the first answer" {
  sql_gives 'SELECT enroll_init()' ok
  open_shells a
  # The shell commits, then stays inside the statement with its answer unwritten.
  send a "SELECT enroll('CTDL', 'SV01', 'request-1'),
    (WITH RECURSIVE forever(n) AS (SELECT 1 UNION ALL SELECT n FROM forever)
     SELECT count(*) FROM forever);"
  SECONDS=0
  until [[ $(plain_sql 'SELECT count(*) FROM enroll_request') == 1 ]]; do ((SECONDS < 60)); done
  kill_shell a
  receive a 2>/dev/null || true
  same "$ANSWER" ''

  sql_gives "SELECT enroll('CTDL', 'SV01', 'request-1'), json_extract(enroll_detail(), '\$.replayed')" \
    'enrolled|1'
  sql_gives "SELECT count(*), enroll_check() FROM enroll_log WHERE event = 'enrolled'" '1|ok'
}

@test "$JOURNAL: a client killed before its commit leaves no request id behind" {
  sql_gives 'SELECT enroll_init()' ok
  open_shells a
  ask a "BEGIN; SELECT enroll('CTDL', 'SV01', 'request-1');" enrolled
  kill_shell a
  sql_gives "SELECT enroll('CTDL', 'SV02'), enroll('CTDL', 'SV01', 'request-1')" 'enrolled|full'
}

@test "$JOURNAL: a double click takes one seat, and with a request id both clicks hear enrolled" {
  add_classes C 30 5
  sql_gives 'SELECT enroll_init()' ok
  open_shells a b
  for class in C{1..30}; do
    click="SELECT enroll('$class', 'SV01');"
    race a "$click" b "$click"
    either_way_round enrolled already_enrolled
    click="SELECT enroll('$class', 'SV02', 'click-$class');"
    race a "$click" b "$click"
    same "$ANSWERS" enrolled/enrolled
  done
  sql_gives 'SELECT count(*), enroll_check() FROM lop WHERE con_lai = 3' '30|ok'
}

@test "$JOURNAL: cancelling by two routes at once frees one seat" {
  sell_out
  for class in C{1..30}; do
    race a "SELECT unenroll('$class', 'SV01');" b "SELECT enroll_change('[\"$class\"]', '[]', 'SV01');"
    [[ $ANSWERS == dropped/not_enrolled ]] || same "$ANSWERS" not_enrolled/changed
  done
  sql_gives "SELECT sum(con_lai), enroll_check() FROM lop WHERE ma GLOB 'C[0-9]*'" '30|ok'
}

@test "$JOURNAL: a drop racing the cancellation of its class counts the student once" {
  sell_out
  for class in C{1..30}; do
    race a "SELECT unenroll('$class', 'SV01');" b "SELECT enroll_cancel('$class');"
    [[ $ANSWERS == dropped/0 ]] || same "$ANSWERS" not_enrolled/1
  done
  sql_gives "SELECT sum(con_lai), enroll_check() FROM lop WHERE ma GLOB 'C[0-9]*'" '0|ok'
}

@test "$JOURNAL: after a drop, a newcomer racing the first waiter never wins" {
  sell_out
  for class in C{1..30}; do
    ask a "SELECT enroll_wait('$class', 'SV02');" waitlisted
    race a "SELECT unenroll('$class', 'SV01');" b "SELECT enroll('$class', 'SV03');"
    same "$ANSWERS" dropped/full
  done
  sql_gives "SELECT count(*), enroll_check() FROM dangky WHERE sinh_vien = 'SV02'" '30|ok'
}

@test "$JOURNAL: a newcomer already waiting for the lock does not get the seat that a drop frees" {
  sell_out
  ask a "SELECT enroll_wait('C1', 'SV02'); BEGIN; SELECT unenroll('C1', 'SV01');" 'waitlisted dropped'
  send_until_blocked b "SELECT enroll('C1', 'SV03', 'request-1');"
  ask a 'COMMIT;' ''
  unblocked_with b full
  sql_gives "SELECT sinh_vien FROM dangky WHERE lop = 'C1'" SV02
}

@test "$JOURNAL: two students swapping against each other lose nothing" {
  sell_out
  add_classes D 30 1
  for n in {1..30}; do
    ask b "SELECT enroll('D$n', 'SV02');" enrolled
    swaps=(a "SELECT enroll_swap('C$n', 'D$n', 'SV01');" b "SELECT enroll_swap('D$n', 'C$n', 'SV02');")
    race "${swaps[@]}"
    same "$ANSWERS" full/full
    # With one spare seat, SV01 can always move; SV02 can once SV01 has.
    ask a "UPDATE seats SET capacity = 2 WHERE lop = 'D$n';" ''
    race "${swaps[@]}"
    [[ $ANSWERS == changed/changed ]] || same "$ANSWERS" changed/full
  done
  sql_gives "SELECT count(*) FROM dangky WHERE sinh_vien IN ('SV01', 'SV02') GROUP BY sinh_vien;
    SELECT enroll_check()" '30 30 ok'
}

@test "$JOURNAL: two carts that want the same two seats in opposite orders do not split them" {
  add_classes C 30 1
  add_classes D 30 1
  open_shells a b
  for n in {1..30}; do
    race a "SELECT enroll_all('[\"C$n\", \"D$n\"]', 'SV01');" \
      b "SELECT enroll_all('[\"D$n\", \"C$n\"]', 'SV02');"
    either_way_round enrolled full
  done
  same "$(classes_sold_once)" 30
}

@test "$JOURNAL: two shells run enroll_init() at once, on a new file and on a live one" {
  open_shells a b
  for n in {1..10}; do
    DB=$BATS_TEST_TMPDIR/$n.db
    plain_sql "PRAGMA journal_mode = $JOURNAL" >/dev/null
    ((n % 2)) || cat "$ROOT"/sql/{schema/base,sample}.sql | plain_sql
    for name in a b; do
      ask "$name" "$(printf '%s\n' ".open '$DB'" '.timeout 60000' ".load '$LIBRARY'")" ''
    done
    race a 'SELECT enroll_init();' b 'SELECT enroll_init();'
    same "$ANSWERS" ok/ok
    sql_gives 'SELECT total(capacity), enroll_check() FROM seats' "$((n % 2 ? 0 : 165)).0|ok"
  done
}
