#!/usr/bin/env bats
# Databases that were here first: a format-1 dump, its backups, and a large live file to adopt.

load shells

# Restores the dump, without the extension, and makes it the database under test.
restore_format_1() {
  DB=$BATS_TEST_TMPDIR/format-1.db
  plain_sql ".read '$ROOT/tests/fixtures/format-1.sql'"
}

# at TIME SQL EXPECTED
at() {
  sql_gives "SELECT enroll_clock($1); $2" "$1 $3"
}

# Each answer depends on a row of the dump.
term_carries_on() {
  at 1000 'SELECT enroll_check()' ok
  at 1000 "SELECT enroll_can(column1, column2) FROM (VALUES ('SHUT', 'SV01'), ('NEXT', 'SV01'),
    ('TN', 'SV03'), ('CLASH', 'SV01'), ('HEAVY', 'SV01'), ('0453', 'SV01'), ('KEPT', 'SV02'))" \
    'closed missing_requisite incomplete time_clash credit_limit full reserved'
  at 1000 "SELECT enroll('NEXT', 'SV03'), enroll('CLASH', 'SV02'), enroll('HEAVY', 'SV02')" \
    'enrolled|enrolled|enrolled'
  at 1000 "SELECT enroll_all('[\"LT\",\"TN\"]', 'SV01', 'cart'), enroll_hold('0453', 'SV03', 60, 'hold');
    SELECT enroll('CLASH', 'SV01', 'refused'); SELECT json_extract(enroll_detail(), '$.replayed')" \
    'enrolled|held time_clash 1'
  at 3600 'SELECT enroll_sweep(); SELECT * FROM enroll_holds ORDER BY lop; SELECT enroll_check()' \
    '3 0453|SV05|4200 KEPT|SV04|4200 ok'
}

@test "the format-1 dump has a row in every table" {
  restore_format_1
  counts=$(plain_sql "SELECT printf('SELECT %Q WHERE NOT EXISTS(SELECT 1 FROM %s);', name, name)
    FROM sqlite_master WHERE type = 'table'")
  [[ $counts == *enroll_permit* ]]
  same "$(plain_sql "$counts")" ''
}

@test "a format-1 database carries on where it stopped" {
  restore_format_1
  term_carries_on
}

@test "it carries on after enroll_init() too" {
  restore_format_1
  sql_gives 'SELECT enroll_init()' ok
  term_carries_on
}

@test "copies made by .backup and by VACUUM INTO carry on" {
  restore_format_1
  sql ".backup '$DB.backup'" "VACUUM INTO '$DB.vacuumed'"
  DB=$DB.backup term_carries_on
  DB=$DB.vacuumed term_carries_on
}

@test "an open connection follows a .restore back to the old rules and seats" {
  restore_format_1
  open_shells desk
  ask desk ".backup '$DB.backup'" ''
  ask desk "DELETE FROM enroll_meeting; SELECT enroll('CLASH', 'SV01');" enrolled
  plain_sql ".restore '$DB.backup'"
  ask desk "SELECT enroll('CLASH', 'SV01');" time_clash
  ask desk "DELETE FROM enroll_meeting; SELECT enroll('CLASH', 'SV01');" enrolled
  ask desk ".restore '$DB.backup'" ''
  ask desk "SELECT enroll('CLASH', 'SV01');" time_clash
}

@test "enroll_init() adopts a million enrolments without changing a row" {
  plain_sql "DELETE FROM dangky; DELETE FROM lop;
    INSERT INTO lop SELECT printf('L%04d', value), value % 2 FROM generate_series(1, 2000);
    INSERT INTO dangky SELECT ma, printf('SV%03d', value) FROM lop, generate_series(1, 500)"
  digest="SELECT hex(sha3_query('SELECT rowid, * FROM lop; SELECT rowid, * FROM dangky'))"
  before=$(plain_sql "$digest")
  sql_gives 'SELECT enroll_init()' ok
  same "$(plain_sql "$digest")" "$before"
  sql_gives "SELECT sum(capacity), sum(enrolled), sum(remaining) FROM seats;
    SELECT enroll('L0001', 'SV500'), enroll('L0001', 'SV501'), enroll('L0001', 'SV502')" \
    '1001000|1000000|1000 already_enrolled|enrolled|full'
}

@test "a format-2 database carries on where it stopped, with no change to its schema" {
  DB=$BATS_TEST_TMPDIR/format-2.db
  plain_sql ".read '$ROOT/tests/fixtures/format-2.sql'"
  before=$(plain_sql 'PRAGMA schema_version')
  at 1000 "SELECT enroll_can('X1', 'DEBTOR'), enroll_can('X2', 'SV09'), enroll_can('GONE', 'SV09'),
    enroll_can('SUMMER', 'SV09')" 'blocked|full|closed|incomplete'
  term_carries_on
  same "$(plain_sql 'PRAGMA schema_version')" "$before"
}
