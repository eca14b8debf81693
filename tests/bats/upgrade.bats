#!/usr/bin/env bats
# A format-1 file is read as it is, and upgraded by its first write.

load shells

restore_format_1() {
  DB=$BATS_TEST_TMPDIR/format-1.db
  rm -f "$DB"*
  plain_sql ".read '$ROOT/tests/fixtures/format-1.sql'"
}

format() {
  plain_sql 'SELECT format FROM enroll_state'
}

is_sound() {
  sql_gives 'SELECT enroll_clock(1000), enroll_check()' '1000|ok'
}

# The schema less its spelling: each object, and each table's columns.
schema_shape() {
  plain_sql "SELECT m.type, m.name, m.tbl_name, c.name, c.type, c.[notnull], c.dflt_value, c.pk
    FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY m.name, c.cid"
}

# What a program written for format 1 can see.
released_rows() {
  for table in lop dangky seats enroll_{holds,waitlist,section,meeting,course,student} \
    enroll_{requisite,record,window,reserve,permit}; do
    sql 'SELECT enroll_clock(1000)' "SELECT * FROM $table ORDER BY 1, 2"
  done
  plain_sql 'SELECT id, at, event, lop, sinh_vien, request_id FROM enroll_log' \
    'SELECT request_id, at, call, sinh_vien, outcome FROM enroll_request'
}

@test "reading a format-1 file changes nothing, also when it is read-only" {
  restore_format_1
  cp "$DB" "$DB.before"
  reads="SELECT enroll_clock(1000), enroll_check(), enroll_can('0453', 'SV01'),
    enroll_can('KEPT', 'SV02'), enroll_config('sync'),
    (SELECT count(*) FROM seats WHERE remaining >= 0) = (SELECT count(*) FROM lop),
    (SELECT count(*) FROM enroll_roster) = (SELECT count(*) FROM dangky)"
  sql_gives "$reads" '1000|ok|full|reserved|1|1|1'
  same "$(sqlite3 -readonly "$DB" ".load '$LIBRARY'" "$reads")" '1000|ok|full|reserved|1|1|1'
  cmp "$DB" "$DB.before"
}

@test "the upgrade keeps every row, and gives the schema of a new file" {
  restore_format_1
  rows=$(released_rows)
  sql "SELECT enroll_config('sync', 1)"
  same "$(format)" 2
  diff <(released_rows) <(echo "$rows")
  upgraded=$(schema_shape)
  rm "$DB"
  sql 'SELECT enroll_init()'
  diff <(schema_shape) <(echo "$upgraded")
}

@test "any first write upgrades, and ROLLBACK takes the upgrade back" {
  for write in "SELECT enroll('NEXT', 'SV03')" "SELECT enroll('CLASH', ma) FROM lop" \
    "SELECT enroll('NEXT', 'SV03'), (SELECT count(*) FROM enroll_log)" \
    "SELECT enroll_batch('VALUES (''NEXT'', ''SV03'')')" 'UPDATE seats SET capacity = capacity + 1' \
    "INSERT INTO seats(lop, capacity) SELECT lop || '-2', 1 FROM seats" 'SELECT enroll_sweep()'; do
    restore_format_1
    sql 'SELECT enroll_clock(1000)' "BEGIN IMMEDIATE; $write; ROLLBACK; SELECT enroll_check()"
    same "$(format)" 1
    sql 'SELECT enroll_clock(1000)' "BEGIN IMMEDIATE; $write; ROLLBACK; $write"
    same "$(format)" 2
    is_sound
  done
}

@test "a first write that fails inside a transaction leaves the old format working" {
  restore_format_1
  open_shells desk
  send desk "SELECT enroll_clock(1000); BEGIN IMMEDIATE; SELECT enroll_cancel('NO SUCH');"
  receive desk
  [[ $ANSWER == *"no class 'NO SUCH'"* ]]
  ask desk "SELECT enroll_can('NEXT', 'SV03'), enroll('NEXT', 'SV03'); COMMIT;" 'enrolled|enrolled'
  is_sound
}

@test "connections that race to upgrade all get their answers" {
  for journal in delete wal; do
    restore_format_1
    plain_sql "PRAGMA journal_mode = $journal; INSERT INTO lop VALUES ('RACE', 3);
      UPDATE enroll_state SET rush = '$journal' = 'wal'"
    racers=()
    for student in 1 2 3 4 5 6; do
      sql "SELECT enroll('RACE', 'R$student')" >"$DB.answer$student" 2>&1 &
      racers+=($!)
    done
    wait "${racers[@]}"
    same "$(sort "$DB".answer?)" 'enrolled enrolled enrolled full full full'
    is_sound
  done
}

@test "an upgrade that would break a trigger on the log is undone, and says so" {
  restore_format_1
  plain_sql 'CREATE TABLE archive AS SELECT * FROM enroll_log; CREATE TRIGGER keep AFTER INSERT ON enroll_log
    BEGIN INSERT INTO archive SELECT * FROM enroll_log WHERE id = new.id; END'
  run sql "SELECT enroll_config('sync', 1)"
  [[ $output == *"archive has 6 columns"*"trigger on enroll_log"* ]]
  same "$(format)" 1
}
