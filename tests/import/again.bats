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

FULL='class,course,capacity,kind,parent,needs,credits,day,time,weeks,term,pool,pool_capacity,status
L,A,9,LT,,TN,3,2,0700-0900,1-15,Fall,Hall,5,
T,A,9,TN,L,,0,3,0700-0900,1-5,Fall,Hall,5,
T,A,9,TN,L,,0,3,0700-0900,9,Fall,Hall,5,
T,A,9,TN,L,,0,4,0700-0900,63,Fall,Hall,5,
X,B,9,LT,,,2,5,0700-0900,1-15,Fall,,,cancelled'

rules() {
  local table
  for table in seats enroll_{section,meeting,course,term,pool,pooled,block}; do
    echo "SELECT * FROM $table ORDER BY 1, 2;"
  done | sql
}

@test "again: a column that the file lacks changes nothing" {
  local columns
  load_lines timetable <<<"$FULL"
  rules >before.txt
  for columns in 1-3 1-4,8,9 1-3,5,12 1-3,6-11,14; do
    cut -d, -f$columns <<<"$FULL" | load_lines timetable >report.txt
    same "$(grep -v -e ^cancelled -e ^repeated report.txt)" 'Read: rows 5, unscheduled 0, unusable 0.' \
      'Loaded: classes 3, courses 2, seats 18.'
    rules | diff before.txt -
  done
  sql 'DELETE FROM import_memory'
  cut -d, -f1-3,8,9,14 <<<"$FULL" | load_lines timetable
  rules | diff before.txt -
}

@test "again: a file with fewer columns does not expose changes by hand to the next full one" {
  load_lines timetable <<<"$FULL"
  sql "UPDATE enroll_section SET needs = NULL" "UPDATE enroll_meeting SET weeks = '2-9' WHERE lop = 'L'"
  rules >before.txt
  cut -d, -f1-3,8,9 <<<"$FULL" | load_lines timetable
  load_lines timetable <<<"$FULL"
  rules | diff before.txt -
}

@test "again: with no weeks, a moved meeting keeps its class's, or is reported if those differ" {
  load_lines timetable <<<"$FULL"
  load_lines timetable <<<$'class,course,capacity,day,time\nL,A,9,6,0700-0900\nT,A,9,7,0700-0900' |
    grep '^unusable: row 3: class T: .*give the weeks'
  same "$(sql "SELECT lop, day, weeks FROM enroll_meeting ORDER BY 1, 2, 3")" 'L|6|1-15' 'T|3|1-5' 'T|3|9' 'T|4|63'
  run load_lines timetable <<<$'class,course,capacity,day\nL,A,9,TBA'
  [[ $status != 0 && $output == 'No column is headed Thời_gian or time.'* ]]
}

@test "again: dates keep their term's week 1, and do not fill in skipped weeks" {
  local file=class,course,capacity,day,time,first_date,last_date,every,term
  file+=$'\nA,A,9,2,0700-0900,2027-01-04,2027-02-01,2,Fall\nB,B,9,2,0700-0900,2027-01-18,2027-02-01,,Fall'
  load_lines timetable <<<"$file"
  cut -d, -f1-7 <<<"$file" | load_lines timetable | grep '^unusable: row 2: class A: it skipped weeks'
  cut -d, -f1-7 <<<"$file" | sed /^A/d | load_lines timetable
  same "$(sql 'SELECT weeks FROM enroll_meeting ORDER BY lop')" 1,3,5 3-5
}

@test "again: a file without the faulty column does not lift the block" {
  load_again
  load_again 's/,2,0700-0900/,2,soon/'
  for _ in 1 2; do
    load_lines timetable <<<$'class,course,capacity\nA1,A,10' | grep '^blocked: class A1: .*day, time'
  done
  same "$(sql "SELECT enroll('A1', 'SV01')")" blocked
  load_again
  same "$(sql "SELECT enroll('A1', 'SV01')")" enrolled
}

@test "again: a list of capacities with no status, or of requisites with no kind, keeps them" {
  load_again
  load_lines capacities <<<$'class,capacity,status\nA1,10,cancelled'
  load_lines capacities <<<$'class,capacity\nA1,10\nB1,21'
  same "$(capacities)" 0,21
  load_lines capacities <<<$'class,capacity,status\nA1,10,'
  same "$(capacities)" 10,21
  sql "INSERT INTO enroll_requisite VALUES ('A', 'Z', 'taken')"
  load_lines requisites <<<$'course,needs,kind\nB,A,concurrent'
  load_lines requisites <<<$'course,needs\nA,Z\nB,A\nB,Y'
  same "$(sql 'SELECT * FROM enroll_requisite ORDER BY 1, 2')" 'A|Z|taken' 'B|A|concurrent' 'B|Y|passed'
}

@test "again: another term's sheet takes over no class, with or without students" {
  local summer=$'class,course,capacity,parent,day,time,term\nL,A,2,,6,0700-0900,Summer\nX,B,2,,6,soon,Summer'
  load_lines timetable <<<"$FULL"
  sql "SELECT enroll_all('[\"L\", \"T\"]', 'SV01')"
  rules >before.txt
  run load_lines timetable <<<"$summer"$'\nS,A,2,L,7,0700-0900,Summer'
  [[ $status != 0 && $output == 'conflict: row 2: class L: '*'term Fall'*'conflict: row 3: class X'* ]]
  [[ $output == *'class S: its parent, L, is a class of another term'*'Read: rows 3,'* ]]
  run load_lines capacities <<<$'class,capacity,term\nL,2,Summer'
  [[ $output == 'unusable: row 2: class L: this code belongs to a class of term Fall'* ]]
  rules | diff before.txt -
  sql "UPDATE enroll_term SET term = 'Summer' WHERE lop = 'L'"
  load_lines timetable <<<"$FULL" | grep '^kept: row 2: class L: term stays Summer'
  load_lines timetable <<<"$summer" | grep -x 'resized: row 2: class L: capacity was 9, now 2'
}

@test "again: a class with no term is given one only while it has no students" {
  load_again
  sql "SELECT enroll('A1', 'SV01')"
  load_again 's/status/term/; s/,$/,Summer/; s/,10,/,5,/' | grep '^conflict: row 2: class A1: .*no term'
  same "$(sql 'SELECT * FROM enroll_term') $(capacities)" 'B1|Summer 10,20'
}
