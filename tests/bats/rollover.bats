#!/usr/bin/env bats
# sql/rollover.sql

load registrar/shell
load registrar/names

# A term with a row in every table that a term fills.
busy_term() {
  sql >/dev/null <<'END'
.read sql/rules/unpaid-fees.sql
.read sql/rules/instructor-consent.sql
SELECT enroll_clock(1000), enroll_config('max_credits', 20), enroll_config('offer_seconds', 60),
  enroll_config('sync', 0);
INSERT INTO seats(lop, capacity) VALUES (11, 1), (12, 5);
INSERT INTO enroll_section(lop, course) VALUES (11, 'A'), (12, 'B');
SELECT enroll(11, 1, 'request-1'), enroll_wait(11, 2), enroll_hold(12, 2, 60);
INSERT INTO enroll_meeting VALUES (11, 'Mon', '7h', '9h', NULL);
INSERT INTO enroll_term VALUES (11, 'Autumn');
INSERT INTO enroll_window(closes_at) VALUES (2000);
INSERT INTO enroll_reserve VALUES (12, 'K1', 1, NULL);
INSERT INTO enroll_permit(sinh_vien, lop, rule) VALUES (3, 11, 'blocked');
INSERT INTO enroll_pool VALUES ('Hall', 9);
INSERT INTO enroll_pooled VALUES (11, 'Hall');
INSERT INTO enroll_block(sinh_vien, lop, reason) VALUES (4, NULL, 'suspended'), (1, 12, 'x'), (NULL, NULL, 'over');
INSERT INTO enroll_student VALUES (1, 'K1', 12);
INSERT INTO enroll_record VALUES (1, 'Z', 1), (3, 'Z', 1), (4, 'Z', 1);
INSERT INTO enroll_course VALUES ('A', 3);
INSERT INTO enroll_requisite(course, needs) VALUES ('A', 'Z');
INSERT INTO enroll_pattern VALUES ('A', 'LT');
INSERT INTO fee VALUES (3, 'tuition', 5, 0);
INSERT INTO this_term_consent_needed VALUES (11, 'the tutor');
CREATE TABLE import_period AS SELECT 1 AS period;
CREATE TABLE import_memory AS SELECT 1 AS list;
END
}

roll_over() {
  printf '%s\n' "${@:2}" "${1:+.parameter set :next \"$1\"}" '.read sql/rollover.sql' | sql 2>&1
}

next_sql() {
  sqlite3 -batch -init /dev/null -cmd '.load enroll' next.db "$@"
}

tables_with_rows() {
  next_sql "SELECT printf('SELECT %Q FROM \"%w\" LIMIT 1;', name, name) FROM sqlite_master
            WHERE type = 'table' AND name <> 'enroll_table_name' ORDER BY name" | next_sql | xargs
}

next_term() {
  busy_term
  cp term.db before.db
  same "$(roll_over "'next.db'" "SELECT 1 WHERE enroll_actor('the dean') IS NULL;")" \
    'Made next.db. It has no classes and no windows yet.'
  cmp before.db term.db
  same "$(next_sql .schema | sort)" "$(sql .schema | sort)"
  same "$(tables_with_rows)" "enroll_block enroll_course enroll_log enroll_pattern enroll_record \
    enroll_requisite enroll_state enroll_student fee import_period sqlite_sequence"
  same "$(next_sql "SELECT id > 5, event, actor, note, enroll_message(event, 'en') FROM enroll_log" \
    "SELECT enroll_config('max_credits'), enroll_config('offer_seconds'), enroll_config('sync')" \
    'INSERT INTO seats(lop, capacity) VALUES (11, 2)' \
    "INSERT INTO enroll_section(lop, course, kind) VALUES (11, 'A', 'LT')" \
    "SELECT enroll(11, 1, 'request-1'), enroll(11, 2), enroll(11, 3), enroll(11, 4)" \
    'SELECT * FROM seats' 'SELECT enroll_check()')" \
    '1|rollover|the dean|from term.db|a new term has been started' '20|60|1' \
    'enrolled|missing_requisite|blocked|blocked' '11|2|1|0|0|1' ok
}

@test "rollover: what outlasts a term is kept, under any names, and this term is untouched" {
  with_each 'usual_names awkward_names integer_keys' next_term
}

@test "rollover: every table of the extension is either kept on purpose or emptied" {
  usual_names
  local table kept=' block course pattern record requisite state student '
  for table in $(sql "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB 'enroll_*'"); do
    [[ $kept == *" ${table#enroll_} "* ]] || grep "'$table'[,)]" sql/rollover.sql
  done
}

@test "rollover: the application's triggers and cascades do not run, and its references are named" {
  integer_keys
  sql >/dev/null <<'END'
PRAGMA journal_mode = wal;
CREATE TABLE invoice(section REFERENCES section ON DELETE CASCADE, owed);
CREATE TRIGGER refund AFTER DELETE ON dangky BEGIN UPDATE invoice SET owed = 0; END;
INSERT INTO seats(lop, capacity) VALUES (11, 1);
SELECT enroll(11, 1);
END
  same "$(roll_over "'next.db'" 'PRAGMA foreign_keys = ON;' 'INSERT INTO invoice VALUES (11, 5);')" \
    'Made next.db. It has no classes and no windows yet.' \
    'Its table invoice was copied whole, and refers to section, which is now empty.'
  same "$(next_sql 'SELECT * FROM invoice' 'PRAGMA journal_mode')" '11|5' wal
}

@test "rollover: virtual tables are emptied or kept, and still work" {
  usual_names
  sql "INSERT INTO seats(lop, capacity) VALUES ('old', 1);
    CREATE VIRTUAL TABLE this_term_notes USING fts5(body);
    CREATE VIRTUAL TABLE this_term_terms USING fts5(body, content = '');
    CREATE VIRTUAL TABLE this_term_older USING fts4(body);
    CREATE VIRTUAL TABLE this_term USING fts5(body);
    CREATE VIRTUAL TABLE this_term_rooms USING rtree(id, west, east);
    CREATE VIRTUAL TABLE search USING fts5(ma, content = 'lop');
    CREATE TABLE this_term_notes_read AS SELECT 1;
    INSERT INTO this_term_rooms VALUES (1, 2, 3); INSERT INTO search(search) VALUES ('rebuild')"
  local table texts='this_term_notes this_term_terms this_term_older this_term'
  for table in $texts; do sql "INSERT INTO $table VALUES ('old')"; done
  roll_over "'next.db'" | grep '^Made'
  same "$(for table in $texts; do
    next_sql "INSERT INTO $table VALUES ('new')" "SELECT count(*) FROM $table WHERE $table MATCH 'old OR new'"
  done)" 1 1 1 2
  same "$(next_sql "SELECT count(*) FROM search('old')" 'SELECT count(*) FROM this_term_notes_read' \
    "SELECT count(*), rtreecheck('this_term_rooms') FROM this_term_rooms")" 0 0 '0|ok'
}

@test "rollover: any file name will do" {
  usual_names
  mkdir "Kỳ \"1\" it's \\n"
  cd "Kỳ \"1\" it's \\n"
  mv ../term.db ../sql .
  roll_over "'Kỳ 2; it''s %s.db'" | grep '^Made'
  same "$(sqlite3 "Kỳ 2; it's %s.db" 'SELECT event FROM enroll_log')" rollover
}

# refused MESSAGE NEXT [SQL]
refused() {
  if roll_over "${@:2}" >said.txt; then return 1; fi
  grep -F "$1" said.txt
  cmp before.db term.db
}

@test "rollover: a mistake is explained, and no file is changed" {
  usual_names
  busy_term
  cp term.db before.db
  ln term.db link.db
  echo 'notes, and not a database at all' >notes.txt
  refused '.parameter set :next' ''
  refused "'term.db' already exists" "'term.db'"
  refused 'already exists' "'./link.db'"
  refused 'not a database' "'notes.txt'"
  grep -q notes notes.txt
  refused 'unable to open' "'nowhere/next.db'"
  refused 'within a transaction' "'next.db'" 'BEGIN;'
  refused 'not a file' "'next.db'" '.open :memory:'
  refused 'enroll_init()' "'next.db'" '.open plain.db'
  [ ! -s next.db ]
}

@test "rollover: if the second shell fails, there is no half-made term, and a retry works" {
  usual_names
  cp term.db before.db
  refused 'the second sqlite3 failed' "'next.db'" 'PRAGMA locking_mode = exclusive;' \
    'BEGIN EXCLUSIVE;' 'COMMIT;'
  [ ! -s next.db ]
  roll_over "'next.db'" | grep '^Made'
}
