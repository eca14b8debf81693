#!/usr/bin/env bats
# Importing again applies what changed in the file, and keeps what was changed by hand.

load ../bats/registrar/shell

# Loads two classes, edited by the sed script $1, and prints the report less its totals.
load_again() {
  printf '%s\n' class,course,capacity,credits,day,time,status A1,A,10,3,2,0700-0900, B1,B,20,2,3,0700-0900, |
    sed -E "${1:-}" | load_lines timetable >report.txt
  sed '/^Read:/,$d' report.txt
}

capacities() {
  sql 'SELECT group_concat(capacity) FROM (SELECT capacity FROM seats ORDER BY lop)'
}

@test "again: a capacity set by hand and a cancelled class stay while the file is the same" {
  load_again
  sql "UPDATE seats SET capacity = 12 WHERE lop = 'A1'" "SELECT enroll_cancel('B1')"
  same "$(load_again)" 'kept: row 2: class A1: capacity stays 12, as set by hand; the file still says 10' \
    'kept: row 3: class B1: capacity stays 0, as set by hand; the file still says 20'
  same "$(capacities)" 12,0
  same "$(sql "SELECT enroll('B1', 'SV01')")" closed
}

@test "again: seats that the file gives to a class cancelled with none do not reopen it" {
  load_again 's/,20,/,0,/'
  sql "SELECT enroll_cancel('B1')"
  load_again | grep '^conflict: row 3: class B1'
  same "$(sql "SELECT enroll('B1', 'SV01')")" closed
}

@test "again: a conflict is reported until the two agree" {
  load_again
  sql "UPDATE seats SET capacity = 12 WHERE lop = 'A1'"
  load_again 's/,10,/,15,/' | grep '^conflict: row 2: class A1: capacity was set to 12 .* now says 15'
  load_again 's/,10,/,15,/' | grep '^conflict'
  same "$(capacities)" 12,20
  same "$(load_again 's/,10,/,12,/')" ''
  same "$(load_again 's/,10,/,15,/')" 'resized: row 2: class A1: capacity was 12, now 15'
}

@test "again: meetings and credits set by hand stay, and another spelling is no change" {
  load_again
  sql "UPDATE enroll_meeting SET day = 5 WHERE lop = 'A1'" "UPDATE enroll_course SET credits = 4 WHERE course = 'A'"
  same "$(load_again 's/,3,0700-0900/,Tue,7am-9am/')" \
    'kept: row 2: course A: credits stays 4, as set by hand; the file still says 3' \
    'kept: row 2: class A1: its meetings stayed as set by hand'
  load_again 's/,2,0700/,6,0700/' | grep '^conflict: row 2: class A1: its meetings'
  same "$(sql "SELECT day FROM enroll_meeting WHERE lop = 'A1'")" 5
}

@test "again: a deleted class stays deleted, and gets its rules back when it returns" {
  load_again
  sql "DELETE FROM seats WHERE lop = 'B1'"
  load_again | grep '^kept: row 3: class B1: it was deleted by hand'
  same "$(capacities)" 10
  sql "INSERT INTO seats(lop, capacity) VALUES ('B1', 20)"
  load_again
  same "$(sql "SELECT course, day FROM enroll_section JOIN enroll_meeting USING (lop) WHERE lop = 'B1'")" 'B|3'
  sql "DELETE FROM seats WHERE lop = 'B1'"
  load_again /^B1/d
  same "$(load_again)" 'new: classes 1'
}

@test "again: the file cancels a class without evicting, and can restore it" {
  load_again
  sql "SELECT enroll('A1', 'SV01')"
  load_again '/^A1/s/$/cancelled/' | grep "^cancelled: row 2: class A1: .*enroll_cancel('A1')"
  same "$(sql "SELECT enroll('A1', 'SV02'), count(*) FROM dangky")" 'blocked|1'
  load_again
  same "$(sql "SELECT enroll('A1', 'SV02')")" enrolled
}

@test "again: another sheet's classes are not absent, and a capacity list outlasts the timetable" {
  load_again
  same "$(load_again 's/1,/2,/')" 'new: classes 2'
  same "$(load_again /^B1/d)" 'absent: class B1: not in the file, so left as it is'
  load_lines capacities <<<$'lop,capacity\nA1,11'
  load_again
  sql "UPDATE seats SET capacity = 13 WHERE lop = 'A1'"
  load_lines capacities <<<$'lop,capacity\nA1,11' | grep '^kept'
  same "$(capacities)" 13,10,20,20
}

@test "again: with no import remembered, a cancelled class stays shut and a stopping reserve goes" {
  load_again
  sql 'DROP TABLE import_memory' "SELECT enroll_cancel('B1')" \
    "INSERT INTO enroll_reserve(lop, cohort, seats) VALUES ('A1', 'timetable fault', 1000000)"
  load_again | grep '^conflict: row 3: class B1'
  same "$(sql "SELECT enroll('A1', 'SV01'), enroll('B1', 'SV01')")" 'enrolled|closed'
}

@test "again: a dry run prints what the real run then does, and changes nothing" {
  load_again
  sql .dump >before.txt
  sed -i 's/,10,/,15,/; s/^B1/C1/' lines.csv
  local script=('.import --csv lines.csv enroll_sheet' '.read sql/import/sheet.sql' BEGIN
    '.read sql/import/timetable.sql' ROLLBACK)
  sql "${script[@]}" >dry.txt
  sql .dump | diff before.txt -
  sql "${script[@]}" '.read sql/import/timetable.sql' | diff <(cat dry.txt dry.txt) -
  same "$(capacities)" 15,20,20
}
