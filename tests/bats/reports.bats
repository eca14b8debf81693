#!/usr/bin/env bats
# The reports in sql/reports at their edges. docs/reports.md, which is run too, has the plain cases.

load registrar/shell
load registrar/names

# Classes with Vietnamese codes, at the clock's second 1000. SV03's hold ends at 1060.
open_term() {
  sql >/dev/null <<'END'
SELECT enroll_init(), enroll_clock(1000);
INSERT INTO seats(lop, capacity) VALUES ('Đại số', 2), ('Hóa', 4), ('Hủy', 0), ('0042', 100);
INSERT INTO enroll_meeting VALUES ('Đại số', 'Thứ Hai', '7h', '9h20', '1-8'),
  ('Đại số', 'CN', '0700', '09:20', '1-4, 5-8'), ('Hóa', 'mon', '7:00', '920', '9-16'),
  ('0042', 'T4', '18h', '24:00', NULL);
SELECT enroll_all('["Đại số", "Hóa", "0042"]', 'Trò 1'), enroll('Đại số', 'SV02'),
  enroll_hold('Hóa', 'SV03', 60), enroll_wait('Đại số', 'SV09'), enroll_wait('Đại số', 'SV04');
END
}

# Runs the report $1 after the commands that follow, at second $NOW, less any table's frame.
report() {
  sql "SELECT 1 WHERE enroll_clock(${NOW:-1000}) IS NULL" "${@:2}" ".read sql/reports/$1.sql" |
    sed -E '/^\+-/d; s/ *\| */|/g; s/^\|(.*)\|$/\1/'
}

# every_report STUDENT CLASS
every_report() {
  local name
  for name in dashboard fullest underfilled demand roster week history export; do
    sql -readonly -bail 'SELECT enroll_clock(1000)' ".parameter set :sv \"'$1'\"" \
      ".parameter set :lop \"'$2'\"" ".read sql/reports/$name.sql" || return
  done
}

@test "dashboard: a bar is full only with no seat left, and never overflows" {
  open_term
  sql "UPDATE seats SET capacity = 1 WHERE lop = 'Đại số'" \
    "SELECT enroll_batch('SELECT ''0042'', value FROM generate_series(1, 98)')"
  same "$(report dashboard)" <<'END'
lop|fill|capacity|enrolled|held|waiting|remaining
0042|███████████████████·|100|99|0|0|1
Hóa|█████▒▒▒▒▒··········|4|1|1|0|2
Hủy|no seats|0|0|0|0|0
Đại số|████████████████████|1|2|0|2|0
classes|full|capacity|enrolled|held|waiting|remaining
4|2|105|102|1|2|3
END
}

@test "dashboard, week: Vietnamese text keeps the columns aligned" {
  open_term
  local name
  for name in dashboard week; do
    sql ".parameter set :sv \"'Trò 1'\"" ".read sql/reports/$name.sql" | head -n 6 >lines.txt
    same "$(sql 'CREATE TEMP TABLE lines(line)' '.import --csv "|tr , _ <lines.txt" lines' \
      'SELECT count(*), count(DISTINCT length(line)) FROM lines')" '6|1'
  done
}

@test "fullest, underfilled: order, limits and classes without seats" {
  open_term
  same "$(report fullest)" 'Đại số|100|2|2|0|2|' 'Hóa|50|4|1|1|0|' '0042|1|100|1|0|0|'
  same "$(report fullest '.parameter set :top 1')" 'Đại số|100|2|2|0|2|'
  same "$(report underfilled)" '0042|1|100|1|0|'
  same "$(NOW=1060 report underfilled)" '0042|1|100|1|0|' 'Hóa|25|4|1|0|'
  same "$(report underfilled '.parameter set :percent 1')" ''
}

@test "dashboard, fullest, underfilled: the two plain tables are enough" {
  sql '.read sql/schema/base.sql' "INSERT INTO lop VALUES ('A', 3)" "SELECT enroll('A', 'SV01')"
  report dashboard | grep -x 'A|██████··············|3|1|0|0|2'
  same "$(report fullest)" 'A|33|3|1|0|0|'
  same "$(report underfilled)" 'A|33|3|1|0|'
}

@test "demand: only a class of the same course and kind is an alternative" {
  open_term
  same "$(report demand)" 'Đại số|||2|2|2|0'
  sql "INSERT INTO seats(lop, capacity) VALUES ('B', 5), ('Lab', 7)" \
    "INSERT INTO enroll_section(lop, course, kind) VALUES
       ('Đại số', 'ĐS', 'LT'), ('B', 'ĐS', 'lt'), ('Lab', 'ĐS', 'TN')" \
    "INSERT INTO dangky VALUES ('B', 'SV09'), ('Lab', 'SV04'); SELECT enroll_repair()"
  same "$(report demand)" 'Đại số|ĐS|LT|2|2|1|4'
}

@test "roster: the queue is in order of arrival, and an expired hold is gone" {
  open_term
  same "$(report roster ".parameter set :lop \"'Đại số'\"")" \
    'enrolled|1|SV02||' 'enrolled|2|Trò 1||' 'waiting|1|SV09||' 'waiting|2|SV04||'
  same "$(report roster ".parameter set :lop \"'hóa'\"")" \
    'enrolled|1|Trò 1||' 'held|1|SV03||1970-01-01 07:17:40'
  same "$(NOW=1060 report roster ".parameter set :lop \"'Hóa'\"")" 'enrolled|1|Trò 1||'
}

@test "week: every spelling finds its cell, and :week narrows the grid" {
  open_term
  local student=".parameter set :sv \"'Trò 1'\"" header='time|weeks|Mon|Tue|Wed|Thu|Fri|Sat|Sun'
  same "$(report week "$student")" "$header" \
    '07:00-09:20|1-4, 5-8|Đại số||||||Đại số' '07:00-09:20|9-16|Hóa||||||' '18:00-24:00|all|||0042||||'
  same "$(report week "$student" '.parameter set :week 9')" "$header" \
    '07:00-09:20|9-16|Hóa||||||' '18:00-24:00|all|||0042||||'
  NOW=1060 report week '.parameter set :sv SV03' | grep "'SV03' has no seat or hold"
}

@test "history: a wait, its promotion and a cancellation, in order" {
  open_term
  same "$(NOW=2000 report history "SELECT unenroll('Đại số', 'SV02'), enroll_cancel('Đại số')" \
    '.parameter set :sv sv09')" 'dropped|3' '1970-01-01 07:16:40|waitlisted|Đại số||||' \
    '1970-01-01 07:33:20|promoted|Đại số||||' '1970-01-01 07:33:20|cancelled|Đại số||||seat'
}

@test "reports: a missing or mistyped parameter is explained" {
  open_term
  report roster '.parameter set :lop 0042' | grep 'no class 42|.*\.parameter set :lop'
  report week | grep '\.parameter set :sv'
  report history | grep '\.parameter set :sv'
}

@test "reports: none writes" {
  open_term
  cp term.db before.db
  every_report SV03 Hóa >/dev/null
  cmp before.db term.db
}

# Course A has 11, and 12 and 13 in a pool with one seat left, and 19 in summer. 21 and 22 fill a pool.
open_year() {
  sql >/dev/null <<'END'
SELECT enroll_clock(1000), enroll_actor('desk 1');
INSERT INTO seats(lop, capacity) VALUES (11, 1), (12, 4), (13, 4), (19, 5), (21, 4), (22, 4);
INSERT INTO enroll_section(lop, course) VALUES (11, 'ĐA'), (12, 'đa'), (13, 'ĐA'), (19, 'ĐA');
INSERT INTO enroll_term VALUES (19, 'Hè');
INSERT INTO enroll_pool VALUES ('Ấm', 2), ('Hall', 2);
INSERT INTO enroll_pooled VALUES (12, 'Ấm'), (13, 'ấm'), (21, 'Hall'), (22, 'Hall');
INSERT INTO enroll_meeting VALUES (11, 'Mon', '7h', '9h', NULL), (19, 'Mon', '7h', '9h', NULL);
SELECT enroll(11, 1), enroll_override('[]', '[19]', 1, '[]', 'resit'), enroll(12, 2), enroll(19, 3),
  enroll_wait(11, 2), enroll_wait(11, 3), enroll(21, 4), enroll_hold(22, 5, 60);
END
}

@test "reports: a pool's seats are counted once, and a class is as full as its pool" {
  usual_names
  open_year
  same "$(report dashboard | tail -n 7)" '21|█████×××××××××××××××|4|1|0|0|0' \
    '22|▒▒▒▒▒×××××××××××××××|4|0|1|0|0' 'pool|classes|capacity|taken' 'Hall|21 22|2|2' 'Ấm|12 13|2|1' \
    'classes|full|capacity|enrolled|held|waiting|remaining' '6|3|10|5|1|2|4'
  same "$(report fullest '.parameter set :top 2')" '11|100|1|1|0|2|' '21|100|4|1|0|0|Hall'
  same "$(report underfilled)" '19|40|5|2|0|'
}

@test "reports: terms are kept apart, and :term picks one" {
  usual_names
  open_year
  local term=".parameter set :term \"'HÈ'\""
  same "$(report demand)" '11|ĐA||1|2|1|1'
  same "$(report demand "$term")" ''
  same "$(report dashboard "$term" | tail -n 1)" '1|0|5|2|0|0|3'
  same "$(report fullest "$term")" '19|40|5|2|0|0|'
  same "$(report underfilled '.parameter set :term Winter')" ''
  same "$(report week '.parameter set :sv 1' | tail -n +2)" \
    '07:00-09:00|all|11||||||' '07:00-09:00|Hè: all|19||||||'
  same "$(report week '.parameter set :sv 1' "$term" | tail -n +2)" '07:00-09:00|Hè: all|19||||||'
  same "$(report export "$term" | tr -d '"')" lop,course,kind,term,sinh_vien,cohort 19,ĐA,,Hè,1, 19,ĐA,,Hè,3,
  report history '.parameter set :sv 1' | grep '|enrolled|19|ĐA||desk 1|resit$'
}

prints_the_usual() {
  open_year
  every_report 1 11 >own.txt
  diff -b usual.txt own.txt
}

@test "reports: each prints the same under an application's own names and integer keys" {
  usual_names
  open_year
  every_report 1 11 >usual.txt
  with_each 'awkward_names integer_keys' prints_the_usual
}

@test "reports: a read-only file of format 1 gives what it gives once upgraded" {
  sqlite3 term.db <"$ROOT/tests/fixtures/format-1.sql"
  local student class
  IFS='|' read -r student class < <(sql 'SELECT sinh_vien, lop FROM dangky LIMIT 1')
  every_report "$student" "$class" >old.txt
  usual_names
  every_report "$student" "$class" | diff old.txt -
}

@test "reports: .once takes the whole of those that follow the shell's mode" {
  open_term
  local name set=('.parameter set :sv SV09' ".parameter set :lop \"'Hóa'\"")
  for name in fullest underfilled demand roster history; do
    same "$(report "$name" "${set[@]}" '.once out.txt')" ''
    same "$(cat out.txt)" "$(report "$name" "${set[@]}")"
    [ -s out.txt ]
  done
}

@test "export: seats only, quoted as CSV, with no cell that a spreadsheet would run" {
  open_term
  sql >/dev/null <<'END'
INSERT INTO seats(lop, capacity) VALUES ('=1+1', 9);
INSERT INTO enroll_section(lop, course, kind) VALUES ('=1+1', '@SUM(1)', '＝1');
INSERT INTO enroll_term VALUES ('=1+1', '-2');
INSERT INTO enroll_student VALUES ('+1', 'a; =1', NULL), ('Trò 1', 'K-1, "B"; C', NULL);
SELECT enroll('=1+1', '+1');
END
  sql '.output --bom rosters.csv' '.read sql/reports/export.sql'
  same "$(head -c 7 rosters.csv)" $'\xef\xbb\xbflop,'
  same "$(sqlite3 :memory: '.import --csv rosters.csv t' 'SELECT * FROM t')" <<'END'
0042||||Trò 1|K-1, "B"; C
'=1+1|'@SUM(1)|'＝1|'-2|'+1|a;' =1
Hóa||||Trò 1|K-1, "B"; C
Đại số||||SV02|
Đại số||||Trò 1|K-1, "B"; C
END
}
