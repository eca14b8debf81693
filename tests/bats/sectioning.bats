#!/usr/bin/env bats
# Timetables planned for real course requests, audited by SQL that reads only the files and dangky.

load shells

# load_term CLASSES_CSV REQUESTS_CSV
load_term() {
  rm -f "$DB"
  sql 'SELECT enroll_init()' ".import --csv '$1' class_file" ".import --csv '$2' request_file" \
    ".read '$ROOT/tests/courses/load.sql'" >/dev/null
}

audited() {
  plain_sql ".read '$ROOT/tests/courses/audit.sql'" "$@"
}

@test "sectioning: the audit finds each kind of fault" {
  cd "$BATS_TEST_TMPDIR"
  printf '%s\n' class,course,kind,parent,pattern,capacity,days,starts,ends,weeks \
    '1,A,L,,"L,T",1,Mon Wed,08:00,09:00,"1,2"' '2,A,T,1,"L,T",9,Tue,08:00,09:00,1' \
    '3,B,M,,M,9,Wed,08:30,09:30,"2,3"' >classes.csv
  printf '%s\n' student,rank,course S1,1,A S1,2,B S2,1,A >requests.csv
  load_term classes.csv requests.csv
  sql 'SELECT enroll_courses(wishes, student) FROM wish_list'
  same "$(audited 'SELECT * FROM fault' 'SELECT * FROM met')" 'S1|A'
  plain_sql "INSERT INTO dangky VALUES ('3', 'S1'), ('2', 'S2'), ('1', 'S3'), ('3', 'S4'), ('4', 'S4')"
  same "$(audited 'SELECT DISTINCT what FROM fault ORDER BY 1')" \
    'clash no parent not a pattern not asked for over capacity unknown class'
}

@test "sectioning: on three universities' requests, every reported seat is right" {
  [[ -n ${DATA:-} ]] || skip 'it needs DATA='
  for name in pu-d5-spr17 mary-fal18 muni-fi-spr17; do
    load_term "$DATA/sectioning/$name"-{classes,requests}.csv
    cp "$DB" "$DB.empty"
    reported=$(sql BEGIN "SELECT sum(json_array_length(wishes) + 0 * length(enroll_courses(wishes, student))
      - json_array_length(enroll_detail(), '\$.unmet')) FROM wish_list" COMMIT)
    same "$(audited 'SELECT * FROM fault' 'SELECT count(*) FROM met')" "$reported"
    ((reported > 8000))
    mv "$DB.empty" "$DB"
    reported=$(sql "SELECT json_extract(enroll_allocate('SELECT student, course FROM request_file'), '\$.enrolled')")
    same "$(audited 'SELECT * FROM fault' 'SELECT count(*) FROM met')" "$reported"
    ((reported > 8000))
  done
}
