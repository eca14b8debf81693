#!/usr/bin/env bats
# The loaders of students, transcripts, requisites and wishes, and how every loader's work grows.

load ../bats/registrar/shell

@test "lists: students, with an empty cell as NULL and changes by hand kept" {
  local list=$'MSSV,Khoá,max credits\n007,K66,\nSV02,,12\nSV03,K67,many\n2.02E+07,K67,\nSV04,K1,\nSV04,K2,'
  run load_lines students <<<"$list"
  [[ $output == *'row 4:'*many*'row 5:'*garbled*'row 6:'*disagree*'Loaded: students 2. Unusable rows: 4.' ]]
  sql "UPDATE enroll_student SET max_credits = 20 WHERE sinh_vien = '007'"
  load_lines students <<<"${list/K66/K65}" | grep '^changed: row 2: student 007: cohort was K66, now K65'
  load_lines students <<<$'student,cohort\nSV02,K68'
  same "$(sql 'SELECT sinh_vien, cohort, max_credits FROM enroll_student ORDER BY 1')" '007|K65|20' 'SV02|K68|12'
  sql 'DELETE FROM enroll_student'
  load_lines students <<<$'student,cohort\nSV02,K68'
  same "$(sql 'SELECT * FROM enroll_student')" 'SV02|K68|'
}

@test "lists: a misspelt heading is refused" {
  run load_lines students <<<$'student,cohort,max_credit\nSV01,K66,12'
  [[ $status != 0 && $output == *'No column is headed max_credits'* ]]
}

@test "lists: transcripts only add, and a grade is not taken for a pass" {
  local list=$'student,course,passed\nSV01,A,Đạt\nSV02,A,no\nSV02,a,1\nSV03,A,7.5'
  load_lines transcripts <<<"$list" | grep "^unusable: row 5: passed '7.5'"
  load_lines transcripts <<<"$list"
  load_lines transcripts <<<$'student,course,passed\nSV01,A,0' | grep '^kept: row 2: student SV01 has passed A'
  same "$(sql 'SELECT sinh_vien, passed FROM enroll_record ORDER BY 1, 2')" 'SV01|0' 'SV01|1' 'SV02|0' 'SV02|1'
}

@test "lists: requisites replace a course's own, and an unusable one blocks its classes" {
  load_lines timetable <<<$'class,course,capacity\nB1,B,9\nC1,C,9'
  load_lines requisites <<<$'course,needs,kind\nB,A,Tiên quyết\nB,X or Y,\nC,A,someday'
  same "$(sql "SELECT enroll('B1', 'SV01'), enroll('C1', 'SV01')")" 'missing_requisite|blocked'
  load_lines requisites <<<$'course,needs,kind\nB,None,\nC,B,corequisite' | grep '^changed: row 2: course B'
  same "$(sql 'SELECT * FROM enroll_requisite' "SELECT enroll('B1', 'SV01'), enroll('C1', 'SV01')")" \
    'C|B|concurrent' 'enrolled|enrolled'
  load_lines requisites <<<$'course,needs\nC,B\nB,X\n,Y' | grep '^blocked: row 4: class B1'
}

@test "lists: wishes are ranked, with alternatives as JSON" {
  load_lines wishes <<<$'student,rank,wish\nSV01,20,A\nSV01,3,B or C\nSV02,1,"[""A"", ""B""]"\nSV03,1,A'
  run load_lines wishes <<<$'student,wish\nSV02,C\nSV02,"A, B"\nSV03,D|E\nSV03,F\nSV04,G|'
  [[ $output == 'kept: row 3: student SV02'*'row 3: wish'*'row 6: wish'*'wishes 2, students 1.'* ]]
  same "$(sql 'SELECT * FROM wish ORDER BY 1, 2')" 'SV01|1|["B","C"]' 'SV01|2|A' 'SV02|1|["A", "B"]' \
    'SV03|1|["D","E"]' 'SV03|2|F'
}

@test "lists: each loader fails when it loads nothing" {
  local loader
  sql 'SELECT enroll_init()'
  for loader in capacities students transcripts requisites wishes; do
    run load_lines $loader <<<$'class,capacity,student,course,passed,needs,wish\n#N/A,1,#N/A,#N/A,1,A,A'
    [[ $status != 0 && $output == *'Unusable rows: 1.'*'nothing was loaded'* ]]
  done
}

# Counts the thousands of steps that SQLite takes to load $1 rows, a tenth unusable, by every loader twice.
steps() {
  rm -f term.db
  give_periods
  awk -v rows="$1" 'BEGIN {
    print "class,course,capacity,kind,needs,credits,day,time,first_date,last_date,pool,student,passed,wish"
    for (n = 0; n < rows; n++)
      printf "L%d,C%d,9,taken,C%d,3,MW,%s,2027-01-04,2027-03-01,P%d,%s,1,C%d or X\n", n, n / 3, n / 6,
        n % 10 ? n % 2 ? "1-3" : "9am-10am" : "soon", n / 2, n % 10 ? "S" int(n / 4) : "#N/A", n
  }' >lines.csv
  local loader loads=()
  for loader in timetable capacities transcripts requisites wishes students; do
    loads+=(".read sql/import/$loader.sql" ".read sql/import/$loader.sql")
  done
  sql '.import --csv lines.csv enroll_sheet' '.progress 1000' '.read sql/import/sheet.sql' "${loads[@]}" >steps.txt
  same "$(grep -c ^Loaded steps.txt)" 12
  grep -c ^Progress steps.txt
}

@test "lists: ten times the rows take about ten times the steps" {
  local few many
  few=$(steps 150) many=$(steps 1500)
  echo "$few and $many thousand steps"
  ((few > 0 && many < 13 * few))
}
