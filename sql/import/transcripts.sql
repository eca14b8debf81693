-- Loads transcripts that sheet.sql has read into enroll_record: who has taken which course, and
-- whether they passed. A course may be taken again, so it only ever adds. See docs/import.md.

.bail on

UPDATE sheet_list SET list = 'transcripts';
SELECT why FROM sheet_refusal;
INSERT INTO sheet_stop SELECT why FROM sheet_refusal;
DROP VIEW IF EXISTS temp.sheet_fields;
SELECT 1 WHERE enroll_temp_view('sheet_fields', (SELECT query FROM sheet_fields_query)) IS NULL;

-- 1. The rows and their faults.

DROP TABLE IF EXISTS temp.sheet_row;
CREATE TEMP TABLE sheet_row(line, student TEXT COLLATE NOCASE, course, passed, fault);
INSERT INTO sheet_row
SELECT line, student, course, verdict, coalesce(student_fault,
  CASE WHEN course IS NULL THEN 'no course'
       WHEN EXISTS (SELECT 1 FROM sheet_garbled WHERE course GLOB pattern)
         THEN 'the spreadsheet has garbled the course code'
       WHEN passed IS NULL THEN 'it does not say whether the course was passed'
       WHEN verdict IS NULL
         THEN printf('passed %Q is not 1, 0, yes or no; in a mapping, compute it from the grade',
           passed) END,
  enroll_problem('enroll_record', student, course, verdict))
FROM (SELECT *, CASE
        WHEN enroll_parse('count', passed) IN (0, 1) THEN enroll_parse('count', passed)
        WHEN enroll_parse('words', passed) IN ('yes', 'y', 'true', 'pass', 'passed', 'p', 'dat')
          THEN 1
        WHEN enroll_parse('words', passed)
          IN ('no', 'n', 'false', 'fail', 'failed', 'f', 'khong dat', 'truot') THEN 0
      END AS verdict FROM sheet_student_row LIMIT -1 OFFSET 0)
WHERE coalesce(student, course, passed) IS NOT NULL;

INSERT INTO sheet_problem
SELECT line, NULL, 'unusable', fault FROM sheet_row WHERE fault IS NOT NULL;

-- 2. Write.

SAVEPOINT import;
SELECT 1 WHERE enroll_init() IS NULL;

INSERT INTO sheet_problem
SELECT min(line), NULL, 'kept',
  printf('student %s has passed %s by an earlier record, which stands', student, course)
FROM sheet_row AS new WHERE fault IS NULL GROUP BY student, enroll_parse('name', course)
HAVING total(passed) = 0 AND EXISTS (
  SELECT 1 FROM main.enroll_record AS old
  WHERE sinh_vien = student AND old.passed
    AND enroll_parse('name', old.course) = enroll_parse('name', new.course));

INSERT INTO main.enroll_record(sinh_vien, course, passed)
SELECT student, course, passed FROM sheet_row AS new
WHERE fault IS NULL AND NOT EXISTS (
  SELECT 1 FROM main.enroll_record AS old
  WHERE sinh_vien = student AND old.passed = new.passed
    AND enroll_parse('name', old.course) = enroll_parse('name', new.course))
GROUP BY student, enroll_parse('name', course), passed;

SELECT 1 WHERE enroll_sweep() IS NULL;

RELEASE import;

-- 3. Report.

SELECT * FROM sheet_report;
SELECT printf('Loaded: records %d, students %d. %s',
              count(*), count(DISTINCT student),
              (SELECT summary FROM sheet_unusable))
FROM sheet_row WHERE fault IS NULL;

INSERT INTO sheet_stop SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sheet_row WHERE fault IS NULL);
