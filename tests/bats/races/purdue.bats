#!/usr/bin/env bats
# A real term's requests, split between two shells that run at once.

load ../shells

@test "$JOURNAL: the Purdue requests give 97,516 enrolled and 23,165 full, and leave no seat" {
  [[ -n ${DATA:-} ]] || skip 'needs DATA=folder'
  plain_sql 'DELETE FROM lop; DELETE FROM dangky' \
    ".import --csv --skip 1 '$DATA/purdue-classes.csv' lop" \
    ".import --csv '$DATA/purdue-requests.csv' request"
  cd "$BATS_TEST_TMPDIR"
  for half in 0 1; do
    plain_sql "SELECT printf('SELECT enroll(%Q, %Q);', lop, sinh_vien)
               FROM request WHERE rowid % 2 = $half" >"$half.sql"
  done

  # Each request is its own transaction. Syncing would only make the test wait for the disk.
  sql 'PRAGMA synchronous = OFF' '.read 0.sql' >0.out 2>&1 &
  sql 'PRAGMA synchronous = OFF' '.read 1.sql' >1.out 2>&1
  wait $!

  same "$(sort 0.out 1.out | uniq -c | xargs)" '97516 enrolled 23165 full'
  sql_gives 'SELECT count(*), sum(enrolled), max(remaining) FROM seats' '2419|97516|0'
}
