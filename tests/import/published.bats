#!/usr/bin/env bats
# Published timetables load as they are, with the figures that a separate program found in them.

load ../bats/registrar/shell

# Loads the file $1 with the mapping $2, skipping $3 title rows.
load_published() {
  [[ ${DATA:-} ]] || skip 'DATA= is not set'
  load_file timetable "--skip ${3:-0} '$DATA/timetables/$1.csv'" ${2:+".read sql/import/mappings/$2.sql"} >report.txt
}

totals() {
  sql 'SELECT count(*), sum(capacity), (SELECT count(*) FROM enroll_course) FROM seats'
}

clashing_pairs() {
  sql "CREATE TEMP TABLE meeting AS
       SELECT lop, enroll_parse('day', day) AS day, enroll_parse('time', starts) AS starts,
              enroll_parse('time', ends) AS ends, enroll_parse('weeks', weeks) AS weeks FROM enroll_meeting" \
    'SELECT count(*) FROM (SELECT DISTINCT a.lop, b.lop FROM meeting AS a JOIN meeting AS b USING (day)
       WHERE a.lop < b.lop AND a.starts < b.ends AND b.starts < a.ends AND a.weeks & b.weeks)'
}

# How many classes the engine says clash with $1. Without sections, no earlier refusal can hide one.
clashes_with() {
  sql 'DELETE FROM enroll_section' "SELECT enroll('$1', 'student of $1')" \
    "SELECT count(*) FROM lop WHERE enroll_can(ma, 'student of $1') = 'time_clash'" | paste -s -d' '
}

@test "published: UIT's lectures and labs" {
  give_periods
  load_published uit-lectures uit 7
  load_published uit-labs uit 7
  same "$(totals)" '1119|53447|161'
  same "$(sql "SELECT credits FROM enroll_course WHERE course = 'IT001'" 'SELECT count(*) FROM enroll_block')" 4 0
  same "$(clashing_pairs)" 48297
  same "$(clashes_with IT001.L12.HTCL)" 'enrolled 96'
}

@test "published: Virginia" {
  load_published virginia virginia
  same "$(totals)" '9123|281756|2870'
  same "$(sql 'SELECT count(DISTINCT lop) FROM enroll_meeting' 'SELECT count(*) FROM enroll_pooled')" 4480 473
  same "$(clashes_with 13045)" 'enrolled 148'
  same "$(clashes_with 16016)" 'enrolled 487'
}

@test "published: HUCE" {
  give_periods
  load_published huce huce
  same "$(cat report.txt)" 'Read: rows 205, unscheduled 0, unusable 0.' 'Loaded: classes 114, courses 22, seats 6840.'
  same "$(clashing_pairs)" 703
  same "$(clashes_with 471731-65TH1)" 'enrolled 15'
}

@test "published: HUST's term 20202" {
  load_published hust-20202
  grep -x 'Read: rows 7314, unscheduled 307, unusable 4.' report.txt
  same "$(grep -c '^unusable: .*is not after starts' report.txt)" 4
  # Its 6,208 codes.
  same "$(sql 'SELECT count(*) FROM seats') $(grep -c '^left out' report.txt)" '6205 3'
  same "$(sql "SELECT ma FROM lop WHERE enroll_can(ma, 'SV01') = 'blocked' AND con_lai = 0 ORDER BY 1")" \
    123038 123218 706887 706888 706889 706890
}
