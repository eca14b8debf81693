#!/usr/bin/env bats
# Reading a file with no table made first, and saying in a mapping what its columns mean.

load ../bats/registrar/shell

OTHER=$'Dept,No.,Sec,Cap\nCS,101,1,30\nCS,101,2,25'

# The mapping with the fields $1 is refused with the text $2.
refuses_mapping() {
  run load_lines timetable "$(mapping "$1" sheet_data)" <<<"$OTHER"
  [[ $status != 0 && $output == *"$2"* ]]
  same "$(sql 'SELECT count(*) FROM sqlite_master')" 0
}

@test "mappings: the printed mapping loads the file once it is completed" {
  run load_lines timetable <<<"$OTHER"
  [[ $status != 0 && $output == *'[Dept], [No.], [Sec], [Cap]'* ]]
  sed -n '/^CREATE/,/^FROM/p' <<<"$output" |
    sed "s/NULL AS class/Dept || [No.] || '-' || Sec AS class/; s/NULL AS course/Dept || [No.] AS course/
         s/NULL AS capacity/Cap AS capacity/" >mapping.sql
  load_lines timetable '.read mapping.sql' <<<"$OTHER"
  same "$(sql 'SELECT lop, course, capacity FROM seats JOIN enroll_section USING (lop) ORDER BY 1')" \
    'CS101-1|CS101|30' 'CS101-2|CS101|25'
}

@test "mappings: a slip in a mapping is refused before anything is written" {
  local fields='Sec AS class, Dept AS course, Cap AS capacity'
  refuses_mapping "$fields" 'must give line'
  refuses_mapping 'line, Sec AS class, Dept AS course' 'must give capacity'
  refuses_mapping "line, $fields, 1 AS week" 'gives week, which is not one of the fields'
  refuses_mapping "line, $fields, 1 AS course" 'gives course twice'
  refuses_mapping "line, $fields, [Type] AS kind" 'no such column'
  refuses_mapping "line, $fields, \"Type\" AS kind" 'Type'
}

@test "mappings: a row can give several meetings" {
  load_lines timetable "$(mapping "line, class, 'A' AS course, 9 AS capacity, value AS day, time" \
    'sheet_data, json_each(json_array(First, Second))')" <<<$'class,First,Second,time\nA1,2,5,0700-0900'
  same "$(sql 'SELECT day FROM enroll_meeting ORDER BY 1')" 2 5
}

@test "mappings: 200 columns, and headings that look like SQL" {
  { printf 'note %d,' {1..194} && echo '"x"" FROM y; --",line,[a],class,course,capacity' &&
    printf '%d,' {1..197} && echo 'A1,A,9'; } |
    load_lines timetable "$(mapping 'line, class, course, [note 30] + [(a)] AS capacity' sheet_data)"
  same "$(sql 'SELECT lop, capacity FROM seats')" 'A1|227'
}

@test "mappings: a title that may have cut the rows short is refused" {
  run load_lines timetable <<<$'Autumn term\nclass,course,capacity\nA1,A,9'
  [[ $status != 0 && $output == *--skip* ]]
  run load_lines timetable <<<$'Term,Autumn,2027\nclass,course,capacity,status\nA1,A,9,cancelled'
  [[ $status != 0 && $output == *'--skip 1'* ]]
}

@test "mappings: the recipes work from another folder, and leave no staging table" {
  cp -R sql/import/. .
  rm sql
  sql '.import --csv --skip 1 example.csv enroll_sheet' '.read sheet.sql' '.read timetable.sql' | grep 'classes 9'
  same "$(sql "SELECT count(*) FROM sqlite_master WHERE name LIKE '%sheet%'")" 0
}

@test "mappings: the shipped ones read files of their layouts" {
  give_periods
  load_lines timetable '.read sql/import/mappings/huce.sql' <<'END'
Mã học phần,Mã lớp học,Thứ,Tiết,Số TC,1234567890123456789012
9001,K1,3,4-6,2,  345      2
END
  load_lines timetable '.read sql/import/mappings/uit.sql' <<'END'
MÃ MH,MÃ LỚP,SĨ SỐ,SỐ TC,THỰC HÀNH,HTGD,THỨ,TIẾT,CÁCH TUẦN,NBD,NKT
AB1,AB1.X,8(0),3,0,LT,*,*,1,2027-01-04,2027-02-07
AB1,AB1.X.1,4(0),1,1,HT1,2,90,2,2027-01-04,2027-02-07
END
  load_lines timetable '.read sql/import/mappings/virginia.sql' <<'END'
ClassNumber,Mnemonic,Number,Type,Units,Days,Status,EnrollmentLimit,CombinedWith
1,AA,10,SEM,1 - 3,Tu 1:00pm - 2:00pm,Closed,5,"AA 10-1, BB 10-1"
2,BB,10,SEM,3,TBA,Open,7,"AA 10-1, BB 10-1"
END
  same "$(sql 'SELECT lop, course, parent, credits, day, starts, ends, weeks, pool.capacity
               FROM enroll_section JOIN enroll_course USING (course) LEFT JOIN enroll_meeting USING (lop)
               LEFT JOIN enroll_pooled USING (lop) LEFT JOIN enroll_pool AS pool USING (pool) ORDER BY 1')" <<'END'
1|AA 10||1|Tu|1:00pm|2:00pm||7
2|BB 10||3|||||7
9001-K1|9001||2|3|10:00|12:50|3-5,12|
AB1.X|AB1||4|||||
AB1.X.1|AB1|AB1.X|4|2|15:00|16:50|1,3,5|
END
}
