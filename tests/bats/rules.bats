#!/usr/bin/env bats
# The recipes in sql/rules. Ids are numbers, so that each story also runs on integer keys.

load registrar/shell
load registrar/names

# Classes 11 and 12 are lectures of course A and 13 its lab, 21 is of B and 31 of C. 19 is A in summer.
open_term() {
  sql ".read sql/rules/$1.sql" ".read sql/rules/$1.sql" "
    INSERT INTO seats(lop, capacity) VALUES (11, 9), (12, 9), (13, 9), (19, 9), (21, 1), (31, 9);
    INSERT INTO enroll_section(lop, course, kind) VALUES (11, 'A', 'LT'), (12, 'A', 'LT'),
      (13, 'A', 'TN'), (19, 'A', 'LT'), (21, 'B', 'LT'), (31, 'C', 'LT');
    INSERT INTO enroll_term VALUES (19, 'Hè')"
}

# gives SQL ANSWER...: a refusal is followed by its reason.
gives() {
  same "$(sql 'PRAGMA trusted_schema = OFF' "SELECT 1 WHERE enroll_clock(${NOW:-1800000000}) IS NULL" \
    "SELECT $1" "SELECT reason FROM (SELECT json_extract(enroll_detail(), '\$.with') AS reason)
                 WHERE reason IS NOT NULL" 2>&1)" "${@:2}"
}

seated_in() {
  same "$(sql "SELECT sinh_vien FROM enroll_roster WHERE lop = '$1' ORDER BY 1")" "${@:2}"
}

tell() {
  with_each 'usual_names awkward_names integer_keys' "$1"
  same "$(sql 'SELECT enroll_check()')" ok
}

fees() {
  open_term unpaid-fees
  gives 'enroll(21, 1), enroll(11, 2), enroll_wait(21, 2), enroll_wait(21, 3)' \
    'enrolled|enrolled|waitlisted|waitlisted'
  sql "INSERT INTO fee VALUES (2, 'tuition', 0.8, 0.1), (3, 'tuition', 5, 5)"
  gives 'enroll_can(31, 2)' blocked 'unpaid: tuition'
  gives 'enroll_swap(11, 12, 2)' blocked 'unpaid: tuition'
  gives 'unenroll(11, 2), unenroll(21, 1)' 'dropped|dropped'
  seated_in 21 3
  sql 'UPDATE fee SET paid = paid + 0.7'
  gives 'unenroll(21, 3)' dropped
  seated_in 21 2
}
@test "rules: an unpaid fee stops adds and promotion, and paying in parts lifts it" { tell fees; }

audience() {
  open_term major-or-year
  sql "INSERT INTO student_major VALUES (1, 'điện', 1), (2, 'Law', 4), (3, 'Law', 1), (3, 'Art', 1);
       INSERT INTO this_term_audience VALUES (11, 'Điện', NULL), (11, NULL, 4), (12, 'Art', 2)"
  gives 'enroll(11, 1), enroll(11, 2), enroll(21, 9)' 'enrolled|enrolled|enrolled'
  gives 'enroll(11, 3)' blocked 'only for year 4 or Điện'
  gives 'enroll(12, 3)' blocked 'only for Art year 2'
  gives 'enroll_swap(11, 12, 1)' blocked 'only for Art year 2'
  gives "enroll_all('[31, 12]', 9)" blocked 'only for Art year 2'
  sql 'UPDATE student_major SET year = 2 WHERE sinh_vien = 3'
  gives 'enroll(12, 3)' enrolled
}
@test "rules: a class for a major or a year admits nobody else, known or not" { tell audience; }

grades() {
  open_term minimum-grade
  sql "INSERT INTO minimum_grade VALUES ('a', 'Đại số', 5.5);
       INSERT INTO grade VALUES (1, 'đại số', 'T1', 4), (1, 'đại số', 'T2', '5.5'),
         (2, 'Đại số', 'T1', 5), (2, 'B', 'T1', 10), (3, 'Đại số', 'T1', NULL)"
  gives "enroll_all('[11, 13]', 1), enroll_swap(11, 12, 1), enroll(21, 2)" 'enrolled|changed|enrolled'
  for student in 2 3 9; do gives "enroll(11, $student)" blocked 'needs 5.5 in Đại số'; done
}
@test "rules: a minimum grade takes the best attempt, and no grade is not enough" { tell grades; }

names_beyond_ascii() {
  open_term minimum-grade
  sql ".read sql/rules/repeat-limit.sql" ".read sql/rules/exclusive-courses.sql" "
    UPDATE enroll_section SET course = CASE course WHEN 'A' THEN 'ĐA' WHEN 'B' THEN 'đb' ELSE 'ĐC' END;
    INSERT INTO minimum_grade VALUES ('đa', 'X', 5);
    INSERT INTO repeat_limit VALUES ('other', 1);
    UPDATE repeat_limit SET course = 'ĐB';
    INSERT INTO exclusive_course VALUES ('intro', 'ĐB'), ('intro', 'đc');
    INSERT INTO grade VALUES (1, 'Đb', 'T1', 2)"
  gives 'enroll(11, 1)' blocked 'needs 5 in X'
  gives 'enroll(21, 1)' blocked 'no attempt left at đb'
  gives 'enroll(21, 2), enroll(31, 2)' 'enrolled|blocked' 'cannot be taken with đb'
}
@test "rules: a course is found in either case of any letter" { tell names_beyond_ascii; }

repeats() {
  open_term repeat-limit
  sql "INSERT INTO repeat_limit VALUES ('A', 2);
       INSERT INTO grade VALUES (1, 'A', 'T1', 2), (1, 'B', 'T2', 2), (2, 'A', 'T1', 2),
         (2, 'a', 'T2', NULL), (3, 'A', 'hè', 2)"
  gives 'enroll(11, 2)' blocked 'no attempt left at A'
  gives "enroll_all('[11, 19]', 1)" blocked 'no attempt left at A'
  gives "enroll_all('[11, 13]', 1), enroll_swap(11, 12, 1)" 'enrolled|changed'
  gives 'enroll(19, 1)' blocked 'no attempt left at A'
  gives "enroll_change('[12, 13]', '[19]', 1)" changed
  gives "enroll(19, 3), enroll(11, 3), enroll_all('[11, 19]', 9)" 'enrolled|enrolled|enrolled'
}
@test "rules: a repeat limit counts terms, with those of the same cart" { tell repeats; }

exclusive() {
  open_term exclusive-courses
  sql "INSERT INTO exclusive_course VALUES ('intro', 'A'), ('intro', 'B');
       INSERT INTO enroll_record VALUES (5, 'b', 1), (6, 'B', 0)"
  gives "enroll_all('[11, 21]', 1)" blocked 'cannot be taken with B'
  gives "enroll_all('[11, 13, 31]', 1), enroll(11, 6)" 'enrolled|enrolled'
  gives 'enroll(11, 5)' blocked 'cannot be taken with B'
  gives 'enroll_swap(11, 21, 1)' blocked 'cannot be taken with A'
  gives "enroll_change('[11, 13]', '[21]', 1)" changed
  gives 'enroll_wait(21, 2), enroll_wait(21, 3), enroll(11, 2), unenroll(21, 1)' \
    'waitlisted|waitlisted|enrolled|dropped'
  seated_in 21 3
  gives 'unenroll(21, 3), enroll_hold(21, 4, 60), enroll(11, 4)' 'dropped|held|enrolled'
  gives 'enroll(21, 4)' blocked 'cannot be taken with A'
  gives 'unenroll(21, 2), unenroll(21, 4)' 'dropped|dropped'
  same "$(sql "SELECT enroll_batch('VALUES (21, 7), (11, 7)') IS NULL" \
    'SELECT outcome FROM enroll_results')" 0 enrolled blocked
}
@test "rules: exclusive courses hold in carts, swaps, promotions, holds and batches" { tell exclusive; }

consent() {
  open_term instructor-consent
  gives 'enroll(21, 1), enroll_wait(21, 2), enroll_wait(21, 3)' 'enrolled|waitlisted|waitlisted'
  sql "INSERT INTO this_term_consent_needed VALUES (21, 'the tutor');
       INSERT INTO this_term_consent VALUES (21, 3), (11, 2), (21, 4);
       INSERT INTO enroll_block(sinh_vien, reason) VALUES (4, 'suspended')"
  gives 'enroll_wait(21, 9)' blocked 'needs the consent of the tutor'
  gives 'enroll_wait(21, 4)' blocked suspended
  gives 'enroll_can(11, 9), quote(enroll_applicant())' 'enrolled|NULL'
  gives 'unenroll(21, 1)' dropped
  seated_in 21 3
}
@test "rules: consent is for one student and class, and lifts no other block" { tell consent; }

renamed() {
  open_term instructor-consent
  sql '.read sql/rules/major-or-year.sql' "
    INSERT INTO this_term_consent_needed VALUES (21, 'the tutor'), (22, 'a former tutor');
    INSERT INTO this_term_consent VALUES (21, 1), (22, 2);
    INSERT INTO this_term_audience VALUES (31, 'Law', NULL), (32, 'Art', NULL);
    INSERT INTO student_major VALUES (1, 'Law', 1), (2, 'Art', 1);
    UPDATE seats SET lop = 22 WHERE lop = 21; UPDATE seats SET lop = 32 WHERE lop = 31;
    INSERT INTO seats(lop, capacity) VALUES (21, 1), (31, 1)"
  gives 'enroll(22, 2)' blocked 'needs the consent of the tutor'
  gives 'enroll(32, 2)' blocked 'only for Law'
  gives 'enroll(22, 1), enroll(32, 1), enroll(21, 2), enroll(31, 2)' 'enrolled|enrolled|enrolled|enrolled'
}
@test "rules: consent and an audience follow a renamed class" { tell renamed; }

deadline() {
  open_term class-deadline
  sql "INSERT INTO class_deadline VALUES (11, NULL, 1700000000), (12, 'drop', '2027-01-15T15:03:20+07:00');
       INSERT INTO class_deadline(lop, closes_at) VALUES (' 11', 1800000200)"
  gives 'enroll(11, 1), enroll(12, 2), enroll_hold(11, 3, 900)' 'enrolled|enrolled|held'
  same "$(sql 'SELECT expires_at FROM enroll_holds')" 1800000200
  NOW=1800000200 gives 'enroll(11, 4)' blocked 'the deadline has passed'
  NOW=1800000200 gives 'enroll_swap(12, 31, 2)' blocked 'the deadline has passed'
  NOW=1800000200 gives 'enroll_swap(11, 12, 1)' changed
  sql 'DELETE FROM class_deadline WHERE lop = 11'
  NOW=1800000200 gives 'enroll(11, 4)' enrolled
  same "$(sql 'SELECT lop, action FROM class_deadline')" '12|drop'
}
@test "rules: a deadline closes one class, ends its holds, and can be moved" { tell deadline; }

@test "rules: a value that would switch a rule off unnoticed is refused" {
  usual_names
  open_term class-deadline
  cat sql/rules/*.sql | sql
  local row
  for row in "fee VALUES ('SV01 ', 'x', 5, 0)" "fee VALUES (1, 'x', 5, '1,200')" \
    "grade VALUES (1, 'A', 'T1', 'D+')" "minimum_grade VALUES (' A', 'B', 5)" \
    "repeat_limit VALUES ('A', 'two')"; do
    sql "INSERT INTO $row" 2>&1 | grep 'CHECK constraint failed'
  done
  sql "INSERT INTO class_deadline VALUES (NULL, 'add', 5)" 2>&1 | grep 'existing class'
  sql "INSERT INTO class_deadline VALUES (11, 'add', NULL)" 2>&1 | grep closes_at
  sql "INSERT INTO class_deadline VALUES (11, 'add', '2027-01-04')" 2>&1 | grep zone
}

# A second call, with every table loaded, is interrupted after about 5,000 of SQLite's steps.
short_call() {
  sql 'SELECT enroll_can(2, 2)' '.progress 50 --limit 100 --quiet' 'SELECT enroll_can(7, 7)' 2>&1
}

large_tables() {
  sql "BEGIN; CREATE TEMP TABLE n AS SELECT value AS n FROM generate_series(1, 4000);
    INSERT INTO seats(lop, capacity) SELECT n, 5 FROM n;
    INSERT INTO enroll_section(lop, course) SELECT n, 'C' || n FROM n;
    SELECT enroll_batch('SELECT n + 1, n FROM n'); COMMIT"
  cat sql/rules/*.sql | sql
  sql "BEGIN; CREATE TEMP TABLE n AS SELECT value AS n FROM generate_series(1, 4000);
    INSERT INTO enroll_record SELECT n, 'Old', 1 FROM n;
    INSERT INTO fee SELECT n, 'tuition', 5, 5 FROM n;
    INSERT INTO student_major SELECT n, 'Law', 1 FROM n;
    INSERT INTO this_term_audience SELECT n, 'Law', NULL FROM n;
    INSERT INTO grade SELECT n, 'Old', 'T1', 9 FROM n;
    INSERT INTO minimum_grade SELECT 'C' || n, 'Old', 5 FROM n;
    INSERT INTO repeat_limit SELECT 'C' || n, 1 FROM n;
    INSERT INTO exclusive_course SELECT n % 2000, 'C' || n FROM n;
    INSERT INTO this_term_consent_needed SELECT n, 'the tutor' FROM n;
    INSERT INTO this_term_consent SELECT n, n FROM n;
    INSERT INTO class_deadline SELECT n, 'add', '2999-01-01T00:00Z' FROM n; COMMIT"
  same "$(short_call)" enrolled enrolled
  sql ANALYZE
  same "$(short_call)" enrolled enrolled
  sql "CREATE VIEW enroll_block_scans(sinh_vien, lop, action, reason) AS
       SELECT sinh_vien || '', NULL, 'add', item FROM fee WHERE paid < amount"
  short_call | grep interrupted
}
@test "rules: no recipe scans a table" {
  with_each 'usual_names awkward_names integer_keys' large_tables
}
