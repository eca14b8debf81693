-- Loads a list of students that sheet.sql has read into enroll_student: each one's cohort and
-- credit limit. Students who are not in the file are left alone. See docs/import.md.

.bail on

UPDATE sheet_list SET list = 'students';
SELECT why FROM sheet_refusal;
INSERT INTO sheet_stop SELECT why FROM sheet_refusal;
DROP VIEW IF EXISTS temp.sheet_fields;
SELECT 1 WHERE enroll_temp_view('sheet_fields', (SELECT query FROM sheet_fields_query)) IS NULL;

-- 1. The rows and their faults.

DROP TABLE IF EXISTS temp.sheet_row;
CREATE TEMP TABLE sheet_row(line, student TEXT COLLATE NOCASE, cohort, max_credits, fault);
INSERT INTO sheet_row
SELECT line, student, cohort, enroll_parse('credits', max_credits),
  coalesce(student_fault, enroll_problem('enroll_student', student, cohort, max_credits))
FROM sheet_student_row WHERE coalesce(student, cohort, max_credits) IS NOT NULL;

UPDATE sheet_row SET fault = printf('the rows of student %s disagree', student)
WHERE fault IS NULL AND student IN (
  SELECT student FROM sheet_row GROUP BY student
  HAVING count(DISTINCT json_array(enroll_parse('name', cohort), max_credits)) > 1);

INSERT INTO sheet_problem
SELECT line, NULL, 'unusable', fault FROM sheet_row WHERE fault IS NOT NULL;

-- 2. Write.

CREATE TABLE IF NOT EXISTS main.import_memory(
  list, field, item TEXT COLLATE NOCASE, value, PRIMARY KEY(list, field, item)) WITHOUT ROWID;

SAVEPOINT import;
DELETE FROM main.import_memory WHERE 0;  -- takes the write lock
SELECT 1 WHERE enroll_init() IS NULL;

-- A student who is not in the table is new, whatever an earlier file said.
DELETE FROM main.import_memory
WHERE list = 'students' AND NOT EXISTS (SELECT 1 FROM main.enroll_student WHERE sinh_vien = item);

INSERT INTO main.enroll_student(sinh_vien)
SELECT student FROM sheet_row
WHERE fault IS NULL AND NOT EXISTS (SELECT 1 FROM main.enroll_student WHERE sinh_vien = student)
GROUP BY student;

INSERT INTO sheet_value(line, what, item, field, given, stored)
SELECT min(line), 'student', student, name, iif(name = 'cohort', new.cohort, new.max_credits),
       iif(name = 'cohort', old.cohort, old.max_credits)
FROM sheet_row AS new CROSS JOIN main.enroll_student AS old ON sinh_vien = student, sheet_given
WHERE fault IS NULL AND name <> 'student' GROUP BY name, student;

UPDATE main.enroll_student SET cohort = given FROM sheet_applied
WHERE sinh_vien = item AND field = 'cohort';
UPDATE main.enroll_student SET max_credits = given FROM sheet_applied
WHERE sinh_vien = item AND field = 'max_credits';

SELECT 1 WHERE enroll_sweep() IS NULL;

RELEASE import;

-- 3. Report.

SELECT * FROM sheet_report;
SELECT printf('Loaded: students %d. %s', count(DISTINCT student),
              (SELECT summary FROM sheet_unusable))
FROM sheet_row WHERE fault IS NULL;

INSERT INTO sheet_stop SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sheet_row WHERE fault IS NULL);
