#!/usr/bin/env bats
# A whole term: load a timetable by the recipe, register from two shells at once, and audit the
# result with SQL that knows nothing of the extension.

load registrar/shell

HELPERS=$BATS_TEST_DIRNAME/registrar

load_hust() {
  [[ ${DATA:-} ]] || skip 'DATA= is not set'
  load_sheet timetable "$DATA/hust-timetable.csv" >report.txt
}

# Registers $1 students, with a limit of $2 credits. Both shells shop for every student.
register() {
  sql 'PRAGMA journal_mode = WAL' "SELECT enroll_config('max_credits', $2)" >/dev/null
  local shell shells=()
  for shell in 1 2; do
    sql ".parameter set :shell $shell" ".parameter set :students $1" \
      ".read '$HELPERS/students.sql'" >"calls$shell.sql"
  done
  for shell in 1 2; do
    sql -bail '.timeout 600000' 'PRAGMA synchronous = OFF' ".read calls$shell.sql" \
      >"answers$shell.txt" 3>&- &
    shells+=($!)
  done
  for shell in "${shells[@]}"; do wait "$shell"; done
  same "$(cat answers?.txt | wc -l)" $(($1 * 10))
}

# Audits term.db against the spreadsheet $1 and a limit of $2 credits.
audit() {
  sqlite3 -batch -init /dev/null term.db 'CREATE TEMP TABLE raw(A,B,C,D,E,F,G,H,I,J,K)' \
    ".import --csv '$1' raw" ".parameter set :credits $2" ".read '$HELPERS/audit.sql'"
}

breaks_nothing() {
  same "$(audit "$@")" 'clashes|0' 'credit overruns|0' 'incomplete|0' 'taken twice|0' 'oversold|0'
}

@test "term: the audit sees each broken rule" {
  load_sheet timetable sql/import/example.csv
  sql "INSERT INTO dangky VALUES ('CTDL-1', 'SV01'), ('CSDL-1', 'SV01'), ('CTDL-2', 'SV01'),
         ('GT-BT', 'SV02'), ('TRIET-1', 'SV02'), ('TRIET-1', 'SV03'), ('TRIET-1', 'SV01')"
  same "$(audit sql/import/example.csv 6)" \
    'clashes|1' 'credit overruns|1' 'incomplete|3' 'taken twice|1' 'oversold|1'
}

@test "term: 50 students register for the example from two shells" {
  load_sheet timetable sql/import/example.csv
  register 50 9
  grep -qx enrolled answers?.txt
  breaks_nothing sql/import/example.csv 9
  same "$(sql 'SELECT enroll_check()')" ok
}

@test "term: the HUST timetable loads with its right answers" {
  load_hust
  same "$(tail -n 2 report.txt)" 'Read: rows 7224, unscheduled 224, unusable 1.' \
    'Loaded: classes 6421, courses 1783, seats 325801.'
  same "$(sql 'SELECT count(*), sum(capacity) FROM seats' 'SELECT count(*) FROM enroll_course' \
    'SELECT count(parent) FROM enroll_section' 'SELECT count(*) FROM enroll_meeting')" \
    '6421|325801' 1783 475 $((7224 - 224 - 18 - 1))
  # Without sections, no earlier refusal can hide a clash.
  same "$(sql 'DELETE FROM enroll_section' "SELECT enroll('174410', 'SV01')" \
    "SELECT count(*) FROM lop WHERE enroll_can(ma, 'SV01') = 'time_clash'")" enrolled 412
}

@test "term: the HUST timetable's faults are reported, and nothing else" {
  load_hust
  same "$(cut -d: -f1 report.txt | uniq -c)" \
    '592 not offered' '18 repeated' '1 unusable' '1 blocked' '1 Read' '1 Loaded'
  grep '^unusable: row [0-9]*: class 768983: .*1145.*1315' report.txt
  same "$(sql "SELECT enroll('768983', 'SV01')")" blocked
}

@test "term: 30,000 students register for the HUST timetable from two shells" {
  load_hust
  register 30000 16
  local shell word
  for shell in 1 2; do
    for word in enrolled same_course incomplete time_clash credit_limit full; do
      grep -qx "$word" "answers$shell.txt"
    done
  done
  breaks_nothing "$DATA/hust-timetable.csv" 16
  same "$(sql 'SELECT enroll_check()' | cut -d: -f1 | sort -u)" 'kind not offered'

  sql 'SELECT * FROM dangky' >before.txt
  load_hust
  sql 'SELECT * FROM dangky' | cmp before.txt
}
