-- Loads wishes that sheet.sql has read into the plain table wish, for a lottery. The file gives all
-- the wishes of each student in it, ranked in row order unless it has a rank. See docs/import.md.

.bail on

UPDATE sheet_list SET list = 'wishes';
SELECT why FROM sheet_refusal;
INSERT INTO sheet_stop SELECT why FROM sheet_refusal;
DROP VIEW IF EXISTS temp.sheet_fields;
SELECT 1 WHERE enroll_temp_view('sheet_fields', (SELECT query FROM sheet_fields_query)) IS NULL;

-- 1. The rows and their faults.

DROP TABLE IF EXISTS temp.sheet_row;
CREATE TEMP TABLE sheet_row(line, student TEXT COLLATE NOCASE, rank, wish, fault);
INSERT INTO sheet_row
SELECT line, student, enroll_parse('count', rank), wish, coalesce(student_fault, CASE
    WHEN wish IS NULL THEN 'no wish'
    WHEN EXISTS (SELECT 1 FROM sheet_garbled WHERE wish GLOB pattern)
      THEN 'the spreadsheet has garbled the wish'
    WHEN wish NOT GLOB '[[]*' AND wish GLOB '*[,;]*'
      THEN printf('wish %Q is a list; write a row for each wish, or A or B for alternatives', wish)
    WHEN rank IS NOT NULL
      THEN printf('rank %Q ', rank) || enroll_problem('count', rank) END)
FROM sheet_student_row WHERE coalesce(student, rank, wish) IS NOT NULL;

-- A or B, and A|B, become ["A","B"].
UPDATE sheet_row SET wish = (
  SELECT iif(count(*) = 1, wish, json_group_array(enroll_trim(value)))
  FROM json_each('[' || replace(replace(replace(replace(
    json_quote(wish), ' or ', '|'), ' OR ', '|'), ' hoặc ', '|'), '|', '","') || ']'))
WHERE fault IS NULL AND wish NOT GLOB '[[]*';

UPDATE sheet_row SET fault = printf('wish %Q is not a course code or a list of them', wish)
WHERE fault IS NULL AND CASE
  WHEN wish NOT GLOB '[[]*' THEN enroll_parse('id', wish) IS NULL
  WHEN NOT json_valid(wish) THEN 1
  ELSE (SELECT count(*) = 0 OR count(enroll_parse('id', atom)) < count(*) FROM json_each(wish)) END;

UPDATE sheet_row SET fault = 'it has no rank, though the student''s other wishes do'
WHERE fault IS NULL AND rank IS NULL
  AND student IN (SELECT student FROM sheet_row WHERE rank IS NOT NULL);

INSERT INTO sheet_problem
SELECT line, NULL, 'unusable', fault FROM sheet_row WHERE fault IS NOT NULL;

-- 2. Write.

CREATE TABLE IF NOT EXISTS main.wish(
  sinh_vien TEXT COLLATE NOCASE, rank INTEGER, wish TEXT, PRIMARY KEY(sinh_vien, rank));

SAVEPOINT import;
DELETE FROM main.wish WHERE 0;  -- takes the write lock

INSERT INTO sheet_problem
SELECT min(line), NULL, 'kept',
  printf('student %s keeps their earlier wishes until their rows are corrected', student)
FROM sheet_row
WHERE fault IS NOT NULL AND student IN (SELECT sinh_vien FROM main.wish) GROUP BY student;
UPDATE sheet_row SET fault = 'its student has an unusable row'
WHERE fault IS NULL AND student IN (SELECT sinh_vien FROM main.wish)
  AND student IN (SELECT student FROM sheet_row WHERE fault IS NOT NULL);

DELETE FROM main.wish WHERE sinh_vien IN (SELECT student FROM sheet_row WHERE fault IS NULL);
INSERT INTO main.wish(sinh_vien, rank, wish)
SELECT student, row_number() OVER (PARTITION BY student ORDER BY rank, line), wish
FROM sheet_row WHERE fault IS NULL;

RELEASE import;

-- 3. Report.

SELECT * FROM sheet_report;
SELECT printf('Loaded: wishes %d, students %d. %s',
              count(*), count(DISTINCT student),
              (SELECT summary FROM sheet_unusable))
FROM sheet_row WHERE fault IS NULL;

INSERT INTO sheet_stop SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sheet_row WHERE fault IS NULL);
