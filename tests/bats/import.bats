#!/usr/bin/env bats
# Loading a list of capacities with the shell's .import.

load shells

# import_capacities ROW...
import_capacities() {
  printf '%s\r\n' lop,capacity "$@" >"$BATS_TEST_TMPDIR/capacity.csv"
  sql 'SELECT enroll_init()' ".import --csv '$BATS_TEST_TMPDIR/capacity.csv' staging" \
    'INSERT INTO seats(lop, capacity) SELECT lop, capacity FROM staging'
}

@test "capacities load through a staging table" {
  import_capacities '0453, 40 ' 453,25.0
  sql_gives "SELECT lop, remaining FROM seats WHERE lop LIKE '%453' ORDER BY 1" '0453|40 453|25'
}

@test "one bad capacity is named, and none of the list is loaded" {
  run import_capacities A1,40 'A2,40(0)' A3,40
  [[ $status != 0 && $output == *A2* && $output == *"40(0)"* ]]
  sql_gives "SELECT count(*) FROM seats WHERE lop LIKE 'A_'" 0
}

@test ".import into seats itself is reported, by the audit or at once" {
  sql_gives 'SELECT enroll_init()' ok
  printf '%s\n' lop,capacity,enrolled,held,waiting,remaining A1,40,0,0,0,40 >"$DB.csv"
  run sql ".import --csv '$DB.csv' seats"
  if [[ $(plain_sql "SELECT type FROM sqlite_master WHERE name = 'seats'") == table ]]; then
    [[ $(sql 'SELECT enroll_check()') == "hidden table"*seats* ]]
    run sql 'SELECT enroll_init()'
    [[ $status != 0 && $output == *seats* ]]
  else
    # An older shell inserts into the virtual table.
    [[ $output == *"seats: "*"set capacity"* ]]
    sql_gives "SELECT count(*), enroll_check() FROM lop WHERE ma IN ('A1', 'lop')" '0|ok'
  fi
}
