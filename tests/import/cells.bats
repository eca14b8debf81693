#!/usr/bin/env bats
# A timetable's cells as universities write them: each loads rightly, or is reported.

load ../bats/registrar/shell

# Loads a class for each line "name,cells…" on standard input, under the further headings $1.
load_classes() {
  rm -f term.db
  give_periods
  { echo "class,course,capacity,$1" && sed -E 's/^([^,]*),/\1,\1,9,/'; } | load_lines timetable "${@:2}"
}

meetings() {
  sql "SELECT lop, enroll_parse('day', day), time(enroll_parse('time', starts) * 60, 'unixepoch'),
              time(enroll_parse('time', ends) * 60, 'unixepoch'), weeks
       FROM enroll_meeting ORDER BY 1, 2, 3" | sed -E 's/(..:..):00/\1/g'
}

weeks() {
  sql 'SELECT lop, weeks FROM enroll_meeting ORDER BY 1, rowid'
}

@test "cells: lists of days, am and pm, and no meeting yet" {
  run load_classes day,time <<'END'
A,MWF,9:00 AM - 9:50 AM
B,TR,6:30-9:00pm
C,"2,4",11:00-12:15pm
D,Tư,11:30am to 1:00
E,TBA,TBA
F,*,*
G,Fri,TBA
END
  same "$output" 'unscheduled: row 8: class G: it has only a day, so it clashes with nothing' \
    'Read: rows 7, unscheduled 3, unusable 0.' 'Loaded: classes 7, courses 7, seats 63.'
  same "$(meetings)" 'A|2|09:00|09:50|' 'A|4|09:00|09:50|' 'A|6|09:00|09:50|' 'B|3|18:30|21:00|' \
    'B|5|18:30|21:00|' 'C|2|11:00|12:15|' 'C|4|11:00|12:15|' 'D|4|11:30|13:00|'
}

@test "cells: a time that could be morning or evening is reported, unless the clock is declared" {
  local rows=$'A,2,7:00-8:15\nB,2,07:00-08:15\nC,2,7h00-8h15\nD,2,9:20-11:45\nE,2,19:00-20:15'
  run load_classes day,time <<<"$rows"
  [[ $output == "unusable: row 2: class A: time '7:00-8:15' could be morning or evening"*'unusable 1.'* ]]
  load_classes day,time "$(mapping '*, 24 AS clock')" <<<"$rows"
  meetings | grep -x 'A|2|07:00|08:15|'
}

@test "cells: Tu among Vietnamese days is reported" {
  load_classes day,time <<<$'A,Hai,0700-0800\nB,Tu,0700-0800' | grep '^unusable: row 3: .*Wednesday'
}

@test "cells: a 0 or 1 among the days makes every numbered day unusable" {
  local row
  for row in 1,0700-0800 0,TBA '"1,3",0700-0800' 135,0700-0800; do
    run load_classes day,time <<<"A,$row"$'\nB,2,0700-0800\nC,"3,5",0700-0800\nD,Thứ 2,0700-0800'
    [[ $output == *"class B: day '2' is ambiguous, since row 2 has"*"class C: day '3,5' is ambiguous"* ]]
    same "$(meetings)" 'D|2|07:00|08:00|'
  done
  load_classes day,time "$(mapping 'line, class, course, capacity, day + 1 AS day, time')" \
    <<<$'A,1,0700-0800\nB,7,0700-0800'
  same "$(meetings)" 'A|2|07:00|08:00|' 'B|8|07:00|08:00|'
}

@test "cells: periods as a range, a list, digits, or a start and a count" {
  load_classes day,time <<<$'A,2,7-9\nB,2,67890\nC,2,tiết 1-3\nD,2,"1,2,5"\nE,2,---------012'
  same "$(meetings)" 'A|2|13:00|15:50|' 'B|2|12:00|16:50|' 'C|2|07:00|09:50|' 'D|2|07:00|08:50|' \
    'D|2|11:00|11:50|' 'E|2|16:00|18:50|'
  load_classes 'Thứ,Tiết bắt đầu,Số tiết' <<<$'A,2,4,3\nB,2,4,' | grep '^unusable: row 3: .*count'
  same "$(meetings)" 'A|2|10:00|12:50|'
}

@test "cells: period 12 is read as the rest of its column is, or reported" {
  load_classes day,periods <<<$'A,2,12\nB,2,345'
  meetings | grep -x 'A|2|07:00|08:50|'
  load_classes day,periods <<<$'A,2,12\nB,2,3-5'
  meetings | grep -x 'A|2|18:00|18:50|'
  run load_classes day,periods <<<$'A,2,12\nB,2,3\nC,2,13'
  [[ $output == *"row 2: class A: time '12' could be"*'row 4: class C: period 13 is not in'* ]]
}

@test "cells: period times out of order are reported" {
  run load_classes day,periods "UPDATE import_period SET starts = '6:00', ends = '6:50' WHERE period = 12" \
    <<<$'A,2,11-12\nB,2,1-2'
  [[ $output == 'unusable: row 2: class A: period 12 has times'*'classes 1,'* ]]
}

@test "cells: weeks by position load when declared, and are reported when not" {
  local rows=$'A,2,1,            3\nB,2,1,12\nC,2,1,    56\nD,2,1,1234  78\nE,2,1,4-6'
  run load_classes day,time,weeks <<<"$rows"
  same "$(grep -c '^unusable: .*may go by position' <<<"$output")" 4
  load_classes day,time,weeks "$(mapping '*, weeks AS weeks_by_position')" <<<"$rows"$'\nF,2,1,56' |
    grep "^unusable: row 7: class F: weeks '56'"
  same "$(weeks)" 'A|13' 'B|1-2' 'C|5-6' 'D|1-4,7-8' 'E|4-6'
}

@test "cells: dates become weeks, for each day and every other week" {
  load_classes day,time,first_date,last_date,every <<'END' | grep -x 'week 1: begins on 2027-01-04'
A,2,1,2027-01-04,2027-02-01,
B,MoFr,1,2027-01-06,2027-02-03,1
C,CN,1,2027-01-11,2027-02-14,every other week
D,3,1,46398,46405,2
END
  same "$(weeks)" 'A|1-5' 'B|2-5' 'B|1-4' 'C|2,4,6' 'D|2'
  # A later sheet counts from the same Monday.
  load_lines timetable <<<$'class,course,capacity,day,time,weeks\nE,E,9,2,1,18/01/2027 - 31/01/2027'
  weeks | grep -x 'E|3-4'
}

@test "cells: the column settles whether the day or the month comes first, or the message asks" {
  local headings=day,time,first_date,last_date row=A,2,1,01/02/2027,01/03/2027
  load_classes $headings <<<"$row"$'\nB,2,1,01/02/2027,28/02/2027'
  weeks | grep -x 'A|1-5'
  load_classes $headings <<<$'A,7,1,01/02/2027,01/03/2027\nB,2,1,01/02/2027,02/28/2027'
  weeks | grep -x 'A|1'
  run load_classes $headings <<<"$row"
  [[ $status != 0 && $output == *"date '01/02/2027' is ambiguous"*date_order* ]]
  load_classes $headings "$(mapping "*, 'day_first' AS date_order, '2027-01-20' AS term_starts")" <<<"$row"
  same "$(weeks)" 'A|3-7'
}

@test "cells: dates that cannot be placed are reported" {
  run load_classes day,time,first_date,last_date,every <<'END'
A,2,1,2027-01-04,2027-02-01,
B,2,1,2027-01-05,2027-01-08,
C,2,1,2027-02-01,2027-01-04,
D,2,1,2027-01-04,2029-01-04,
E,2,1,2027-01-04,,
F,2,1,,,2
END
  [[ $output == *'B: day'*'between its dates'*'C: its last date'*'D: its dates'*'E: it has only one'*'F: it skips'* ]]
  load_classes day,time,weeks <<<$'A,2,1,1-9\nB,2,1,2027-01-04--2027-02-01' | grep '^unusable: row 3.*term_starts'
}

@test "cells: kinds that differ by case or composition are one, and lookalikes are reported" {
  run load_lines timetable <<END
class,course,capacity,kind
A1,A,9,Thực hành
A2,a,9,THU$(printf '\xcc\x9b\xcc\xa3')C HÀNH
A3,A,9,Thuc hanh
B1,B 1,9,
B2,B1,9,
END
  same "$output" <<'END'
lookalike: row 6: courses 'B1' and 'B 1' count as two courses
unusable: row 4: class A3: kind 'Thuc hanh' looks like 'Thực hành', which its course also has; spell them alike
left out: class A3: has no usable row, so was not created
Read: rows 5, unscheduled 4, unusable 1.
Loaded: classes 4, courses 3, seats 36.
END
  same "$(sql "SELECT enroll('A1', 'SV01'), enroll('A2', 'SV01')")" 'enrolled|same_course'
}

@test "cells: a cancelled class takes nobody, in whichever column it is marked" {
  run load_classes status <<<$'A,Hủy lớp\nB,Closed\nC,Postponed'
  [[ $output == 'cancelled: row 2: class A'*"row 4: class C: status 'Postponed' is not known"* ]]
  same "$(sql "SELECT enroll('A', 'SV01'), enroll('B', 'SV01')")" 'blocked|enrolled'
  run load_classes note "$(mapping '*')" <<<$'A,CANCELLED\nB,Huy'
  [[ $output == "unusable: row 2: class A: a cell says 'CANCELLED'"*'classes 1,'* ]]
}

@test "cells: capacities and credits with more than a number, and a class whose name starts like a total" {
  load_lines timetable <<'END' | grep '^unusable: row 6: class Tổng cộng: a total'
class,course,capacity,kind,credits
Tổng hợp,A,40(3),,2 - 5
B1,B,"1,200",LEC,4 hours.
B2,B,20.0,LAB,0
453.0,C,5,,
Tổng cộng,,1265,,
END
  same "$(sql 'SELECT lop, capacity, credits FROM seats JOIN enroll_section USING (lop)
               LEFT JOIN enroll_course USING (course) ORDER BY 1')" '453|5|' 'B1|1200|4' 'B2|20|4' 'Tổng hợp|40|2'
}

@test "cells: a second sheet adds credits per class, and otherwise says what it changed" {
  local lecture=$'class,course,capacity,kind,credits\nA1,A,9,LT,3' lab=$'class,course,capacity,kind,credits\nA2,A,9,TH,2'
  load_lines timetable <<<"$lecture"
  load_lines timetable <<<"${lab/%2/0}"
  same "$(sql 'SELECT * FROM enroll_course')" 'A|3'
  load_lines timetable <<<"$lab" | grep -x 'changed: row 2: course A: credits was 3, now 2'
  load_lines timetable <<<"${lab/credits/class_credits}"
  load_lines timetable <<<"${lecture/credits/class_credits}"
  same "$(sql 'SELECT * FROM enroll_course')" 'A|5'
}

@test "cells: pools share a limit, and terms keep classes from clashing" {
  load_classes day,time,term,pool,pool_capacity <<<$'A,2,1,Fall,Hall,1\nB,3,1,Fall,HALL,\nC,2,1,Spring,,'
  same "$(sql "SELECT enroll('A', 'SV01'), enroll('B', 'SV02'), enroll('C', 'SV01')")" 'enrolled|full|enrolled'
  sed -i 's/Hall/Lab/; s/HALL//' lines.csv
  load_file timetable lines.csv
  same "$(sql 'SELECT * FROM enroll_pool' "SELECT enroll('B', 'SV02')")" 'Lab|1' enrolled
}
