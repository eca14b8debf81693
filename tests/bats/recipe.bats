#!/usr/bin/env bats
# The recipes in sql/import: what they load, what they report, and what they leave alone.

load registrar/shell

EXAMPLE=sql/import/example.csv

# Loads the example as edited by the sed script $1.
load_edited() {
  sed -E "$1" "$EXAMPLE" >edited.csv
  load_sheet timetable edited.csv "${2:-}"
}

term() {
  sql 'SELECT * FROM seats ORDER BY 1' 'SELECT * FROM enroll_section ORDER BY 1' \
    'SELECT * FROM enroll_meeting ORDER BY 1, 2' 'SELECT * FROM enroll_course ORDER BY 1' \
    'SELECT * FROM enroll_block' 'SELECT * FROM dangky ORDER BY 1, 2'
}

# The example, edited by $1, gives the same term as the clean file.
loads_the_same() {
  load_sheet timetable "$EXAMPLE" >clean-report.txt
  term >clean.txt
  rm term.db
  load_edited "$@" | diff clean-report.txt -
  term | diff clean.txt -
}

# The example, edited by $1, is refused with the text $2, and nothing is written.
is_refused() {
  run load_edited "$1"
  [[ $status != 0 && $output == *"$2"* && $output == *'nothing was loaded'* ]]
  same "$(sql 'SELECT count(*) FROM sqlite_master')" 0
}

# The example, edited by $1, reports the text $2, and nobody can take CSDL-1.
blocks_the_class() {
  rm -f term.db
  load_edited "$1" | grep "^unusable: row [67]: class CSDL-1: .*$2"
  same "$(sql "SELECT enroll('CSDL-1', 'SV01'), enroll('VE-1', 'SV01')")" 'blocked|enrolled'
}

@test "recipe: a timetable becomes classes, sections, meetings and credits" {
  load_sheet timetable "$EXAMPLE"
  same "$(sql "SELECT lop, capacity, course, kind, parent, needs, credits, day, starts, ends, weeks
               FROM seats JOIN enroll_section USING (lop) JOIN enroll_course USING (course)
               LEFT JOIN enroll_meeting USING (lop) ORDER BY lop, day" 'SELECT enroll_check()')" <<'END'
CSDL-1|4|CSDL|LT|||3|2|0830|1000|1-8,10-16
CSDL-1|4|CSDL|LT|||3|4|0830|1000|1-8,10-16
CTDL-1|2|CTDL|LT||TN|3|2|0700|0930|1-8,10-16
CTDL-2|4|CTDL|LT||TN|3|3|0700|0930|1-8,10-16
CTDL-TN|6|CTDL|TN|||3|5|1300|1600|3,5,7
DA-1|5|DA|ĐA|||2||||
GT-1|2|GT|LT|||4|4|1000|1230|1-8,10-16
GT-BT|2|GT|BT|GT-1||4|6|0700|0830|1-8,10-16
TRIET-1|2|TRIET|LT|||2|6|1300|1430|1-8
VE-1|10|VE|LT|||1.5|7|0700|0930|10-16
ok
END
}

@test "recipe: a byte-order mark on the header, and CRLF" {
  loads_the_same $'1d; 2s/^/\xef\xbb\xbf/; s/$/\r/'
}

@test "recipe: title rows, empty rows and a repeated header" {
  loads_the_same $'1s/.*/Trường\\n\\n,,,\\nThứ,Hai/; 2h; 5s/$/\\n\\n,,,,,,,,,,/; 8G'
}

@test "recipe: NULL, stray spaces, a long dash and a class that is its own parent" {
  loads_the_same $'3,$s/,,/, null ,/g; s/^VE-1, null / VE-1\xc2\xa0,VE-1/; s/0700-0930/0700 – 0930/'
}

@test "recipe: other columns, in another order" {
  loads_the_same 's/^([^,]*),(.*)$/x,\2,,\1/' A,B,C,D,E,F,G,H,I,J,K,L,M
}

@test "recipe: headings in English, in capitals, unaccented or with separate accents" {
  loads_the_same $'2s/.*/Class,MÃ LỚP KÈM,ma_hp,,credits,Thu\xcc\x9b\xcc\x81,time,Tuan,needs,SL MAX,kind/'
}

@test "recipe: a file with semicolons or tabs is refused by name" {
  is_refused 's/,/;/g' semicolons
  is_refused $'s/,/\t/g' tabs
}

@test "recipe: a file with semicolons loads as the message says" {
  sed -E 's/,/;/g; :quoted; s/("[0-9][-0-9,]*);/\1,/; t quoted' "$EXAMPLE" >semicolons.csv
  sql 'CREATE TEMP TABLE sheet(A,B,C,D,E,F,G,H,I,J,K)' '.mode csv' '.separator ";"' \
    '.import semicolons.csv sheet' '.read sql/import/sheet.sql' '.read sql/import/timetable.sql' >report.txt
  term >semicolons.txt
  loads_the_same ''
  diff clean.txt semicolons.txt
  diff clean-report.txt report.txt
}

@test "recipe: a missing header, column or row is refused" {
  is_refused '2d' 'No header'
  is_refused 'd' 'No header'
  is_refused '2s/Tuần/Ghi_chú/' 'No column is headed Tuần or weeks'
  is_refused '2s/Tên_HP/course/' 'Columns C and D'
  is_refused '2q' 'No rows below the header'
}

@test "recipe: bare CR line ends and an unclosed quote are refused by name" {
  is_refused $'1d; :all; N; $!b all; s/\\n/\r/g' 'CR alone'
  is_refused '5s/,Cấu/,"Cấu/; 5,6s/"[-0-9,]+"/1-8/' 'Row 5, column D: a quote is not closed'
}

@test "recipe: a class with an unusable row is listed and blocked" {
  blocks_the_class '6s/0830-1000/1000-0830/' "ends '0830' is not after starts '1000'"
  blocks_the_class '6s/0830-1000/3-5/' 'period number'
  blocks_the_class '6s/0830-1000/1:00-3:00/' '24-hour clock'
  blocks_the_class '6s/0830-1000/0830/' 'not a range'
  blocks_the_class '6s/0830-1000/NULL/' 'no time'
  blocks_the_class '6s/,2,0830/,,0830/' 'no day'
  blocks_the_class '6s/,2,0830/,9,0830/' "day '9'"
  blocks_the_class '6s/"1-8,10-16"/1-Aug/' '1-Aug'
  blocks_the_class '6s/,4,LT/,4+1,LT/' "capacity '4+1'"
  blocks_the_class '6s/,4,LT/,4.000,LT/' 'thousands'
  blocks_the_class '6s/,4,LT/,,LT/' 'no capacity'
  blocks_the_class '6s/,CSDL,/,,/' 'no course'
  blocks_the_class '6s/,CSDL,/,#N\/A,/' 'garbled'
  blocks_the_class '6s/3\(3-0-0-6\)/"3,5"/' '3,5'
}

@test "recipe: rows of one class that disagree block it" {
  blocks_the_class '7s/,4,LT/,5,LT/' 'capacity differs from row 6'
  blocks_the_class '7s/LT$/BT/' 'kind differs'
  blocks_the_class '7s/,CSDL,/,GT,/' 'course differs'
  blocks_the_class '7s/,,CSDL/,GT-1,CSDL/' 'parent differs'
  blocks_the_class '7s/,,4,LT/,TN,4,LT/' 'needs differ'
  blocks_the_class '7s/3\(3/2(3/' 'credits differ'
  blocks_the_class '7s/^CSDL-1//' 'may belong to it'
}

@test "recipe: a new class with no usable row is not created" {
  load_edited '/^VE-1/s/0700-0930/0930-0700/' | grep '^left out: class VE-1'
  same "$(sql "SELECT enroll('VE-1', 'SV01')")" no_such_class
}

@test "recipe: a blocked class says why, stays shut in an open window, and opens when mended" {
  load_edited '7s/0830-1000/1000-0830/'
  same "$(sql "INSERT INTO enroll_window(opens_at) VALUES ('2000-01-01T00:00:00Z')" \
    "SELECT enroll('CSDL-1', 'SV01'), json_extract(enroll_detail(), '$.with')")" \
    "blocked|timetable fault: row 7: ends '0830' is not after starts '1000'"
  load_edited '7s/0830-1000/0830-1030/'
  same "$(sql "SELECT enroll('CSDL-1', 'SV01')" 'SELECT enroll_check()')" enrolled ok
}

@test "recipe: mending a class seats the waiters it suits, and lifts no block of the registrar's" {
  load_sheet timetable "$EXAMPLE"
  sql "UPDATE seats SET capacity = 0 WHERE lop = 'CSDL-1'" \
    "SELECT enroll('GT-1', 'SV01'), enroll_wait('CSDL-1', 'SV01'), enroll_wait('CSDL-1', 'SV02')" \
    "INSERT INTO enroll_block(lop, reason) VALUES ('VE-1', 'no room')"
  load_edited '7s/0830-1000/1000-0830/'
  same "$(sql "UPDATE seats SET capacity = 4 WHERE lop = 'CSDL-1'" 'SELECT count(*) FROM enroll_waitlist')" 2
  load_edited '7s/0830-1000/0830-1030/'
  same "$(sql "SELECT sinh_vien FROM dangky WHERE lop = 'CSDL-1'" 'SELECT * FROM enroll_waitlist' \
    'SELECT reason FROM enroll_block')" SV02 'CSDL-1|SV01|1' 'no room'
}

@test "recipe: a run that loads nothing fails" {
  run load_edited '3,12s/^[^,]*/#REF!/'
  [[ $status != 0 && $output == *'unusable 10'*'nothing was loaded'* ]]
  run sql '.read sql/import/sheet.sql'
  [[ $status != 0 && $output == *'no file to read'* ]]
}

@test "recipe: doubtful rows are loaded and listed" {
  run load_edited '5d; 6p; s/GT-BT,GT-1/GT-BT,GT-9/; s/2\(2-0-0-4\)//'
  same "$output" <<'END'
no credits: row 10: course TRIET counts for nothing in the credit limit
no parent: row 9: class GT-BT: cannot be taken: class GT-9 does not exist
not offered: row 3: class CTDL-1: cannot be taken: course CTDL has no TN class
not offered: row 4: class CTDL-2: cannot be taken: course CTDL has no TN class
repeated: row 6: class CSDL-1: the same meeting as row 5
Read: rows 10, unscheduled 1, unusable 0.
Loaded: classes 8, courses 6, seats 31.
END
}

@test "recipe: running it again changes nothing" {
  load_sheet timetable "$EXAMPLE" >first.txt
  sql "SELECT enroll('GT-1', 'SV01'), enroll_hold('GT-1', 'SV02', 900), enroll_wait('GT-1', 'SV03')"
  { term && sql 'SELECT * FROM enroll_log'; } >before.txt
  load_sheet timetable "$EXAMPLE" | diff first.txt -
  { term && sql 'SELECT * FROM enroll_log'; } | diff before.txt -
}

@test "recipe: a changed file evicts nobody and says what it changed" {
  load_sheet timetable "$EXAMPLE"
  sql "SELECT enroll_all('[\"GT-1\", \"TRIET-1\", \"VE-1\", \"CSDL-1\"]', column1)
       FROM (VALUES ('SV01'), ('SV02'))" "SELECT enroll_wait('TRIET-1', 'SV03')"
  run load_edited '/^VE-1/d; /^GT-1/s/,2,LT/,1,LT/; /^GT-1/s/1000-/0900-/; /^TRIET/s/,2,LT/,3,LT/'
  same "$output" <<'END'
absent: class VE-1: not in the file, so left as it is
changed: row 8: class GT-1: its meetings changed
resized: row 8: class GT-1: capacity was 2, now 1
resized: row 10: class TRIET-1: capacity was 2, now 3
Read: rows 9, unscheduled 1, unusable 0.
Loaded: classes 8, courses 5, seats 27.
Some students' seats break the rules as they now stand. SELECT enroll_check() lists them.
END
  same "$(sql 'SELECT lop, capacity, enrolled FROM seats WHERE enrolled ORDER BY 1')" \
    'CSDL-1|4|2' 'GT-1|1|2' 'TRIET-1|3|3' 'VE-1|10|2'
}

@test "recipe: a loaded class keeps its students and meetings when its row goes bad" {
  load_sheet timetable "$EXAMPLE"
  sql "SELECT enroll('CSDL-1', 'SV01')"
  load_edited '6,7s/0830-1000/?/' | grep '^blocked: class CSDL-1'
  same "$(sql "SELECT enroll_all('[\"CTDL-1\", \"CTDL-TN\"]', 'SV01'), enroll('CSDL-1', 'SV02')")" \
    'time_clash|blocked'
}

@test "recipe: an error in the last write undoes the rest" {
  load_sheet timetable "$EXAMPLE"
  sql "CREATE TRIGGER veto BEFORE INSERT ON lop BEGIN SELECT RAISE(FAIL, 'vetoed'); END"
  term >before.txt
  run load_edited 's/0700/0715/; s/,2,LT/,3,LT/; s/^VE-1/VE-2/'
  [[ $status != 0 && $output == *vetoed* && $output != *Loaded* ]]
  term | diff before.txt -
}

@test "recipe: a locked database is an error, and nothing is written" {
  load_sheet timetable "$EXAMPLE"
  term >before.txt
  sed 's/0700/0715/' "$EXAMPLE" >edited.csv
  { declare -f sql load_sheet && echo 'load_sheet timetable edited.csv'; } >rival.bash
  run sql 'BEGIN IMMEDIATE' '.shell bash rival.bash'
  [[ $output == *'database is locked'* && $output != *Loaded* ]]
  term | diff before.txt -
}

@test "recipe: a timetable adopts the two plain tables and their enrolments" {
  sql 'CREATE TABLE lop(ma TEXT PRIMARY KEY, con_lai INTEGER NOT NULL CHECK(con_lai >= 0))' \
    'CREATE TABLE dangky(lop TEXT NOT NULL, sinh_vien TEXT NOT NULL, PRIMARY KEY(lop, sinh_vien))' \
    "INSERT INTO lop VALUES ('VE-1', 4); INSERT INTO dangky VALUES ('VE-1', 'SV01')"
  load_sheet timetable "$EXAMPLE" | grep 'class VE-1: capacity was 5, now 10'
  same "$(sql "SELECT * FROM seats WHERE lop = 'VE-1'" 'SELECT enroll_check()')" 'VE-1|10|1|0|0|9' ok
}

@test "recipe: a capacity list keeps leading zeros and skips what it cannot use" {
  sql 'SELECT enroll_init()' "INSERT INTO seats(lop, capacity) VALUES ('B', 1), ('C', 7)"
  printf '%s\r\n' 'Capacities,' , 'lop,capacity' '0001, 40 ' 'B,2.0' 'C,many' ',3' 'D,1' 'd,2' \
    '1.2E+05,9' 'Total,57' >list.csv
  run load_sheet capacities list.csv A,B
  same "$output" <<'END'
resized: row 5: class B: capacity was 1, now 2
unusable: row 6: class C: capacity 'many' is not a whole number like 40
unusable: row 7: no class code
unusable: row 8: class D: its rows disagree on the capacity
unusable: row 9: class d: its rows disagree on the capacity
unusable: row 10: class 1.2E+05: the spreadsheet has garbled the class code
unusable: row 11: class Total: a total, not a class
Loaded: classes 2, seats 42. Unusable rows: 6.
END
  same "$(sql 'SELECT lop, capacity FROM seats ORDER BY 1')" '0001|40' 'B|2' 'C|7'
}
