-- Loads requisites that sheet.sql has read into enroll_requisite. The file gives all the requisites
-- of each course in it. A course with an unusable row has its classes blocked, or students could
-- take it without that requisite. See docs/import.md.

.bail on

UPDATE sheet_list SET list = 'requisites';
SELECT why FROM sheet_refusal;
INSERT INTO sheet_stop SELECT why FROM sheet_refusal;
DROP VIEW IF EXISTS temp.sheet_fields;
SELECT 1 WHERE enroll_temp_view('sheet_fields', (SELECT query FROM sheet_fields_query)) IS NULL;

-- 1. The rows and their faults.

DROP TABLE IF EXISTS temp.sheet_row;
CREATE TEMP TABLE sheet_row(line, course, course_name, needs, kind, fault);
INSERT INTO sheet_row
SELECT line, course, enroll_parse('name', course),
  iif(needs = '-' OR enroll_parse('words', needs) IN ('none', 'khong'), NULL, needs),
  CASE
    WHEN kind IS NULL OR enroll_parse('words', kind) IN ('prerequisite', 'tien quyet') THEN 'passed'
    WHEN enroll_parse('words', kind) = 'hoc truoc' THEN 'taken'
    WHEN enroll_parse('words', kind) IN ('corequisite', 'song hanh') THEN 'concurrent'
    ELSE lower(kind)
  END, NULL
FROM sheet_fields WHERE coalesce(course, needs, kind) IS NOT NULL;
CREATE INDEX temp.sheet_row_course ON sheet_row(course_name);

UPDATE sheet_row SET fault = CASE
    WHEN course IS NULL THEN 'no course'
    WHEN EXISTS (SELECT 1 FROM sheet_garbled WHERE course GLOB pattern OR needs GLOB pattern)
      THEN 'the spreadsheet has garbled a course code'
    ELSE enroll_problem('enroll_requisite', course, coalesce(needs, 'nothing'), kind) END;

-- Merged cells leave a course's later rows without its code.
UPDATE sheet_row SET course_name = (SELECT course_name FROM sheet_row WHERE rowid = above)
FROM (SELECT rowid AS id, max(iif(course IS NULL, NULL, rowid)) OVER (ORDER BY rowid) AS above
      FROM sheet_row)
WHERE id = sheet_row.rowid AND course IS NULL;

INSERT INTO sheet_problem
SELECT line, NULL, 'unusable', fault FROM sheet_row WHERE fault IS NOT NULL;

-- 2. Write.

CREATE TABLE IF NOT EXISTS main.import_memory(
  list, field, item TEXT COLLATE NOCASE, value, PRIMARY KEY(list, field, item)) WITHOUT ROWID;

SAVEPOINT import;
DELETE FROM main.import_memory WHERE 0;  -- takes the write lock
SELECT 1 WHERE enroll_init() IS NULL;

DELETE FROM main.enroll_block
WHERE reason GLOB 'requisite fault: *' AND sinh_vien IS NULL AND lop IN (
  SELECT lop FROM main.enroll_section
  WHERE enroll_parse('name', course) IN (SELECT course_name FROM sheet_row));

INSERT INTO sheet_problem
SELECT min(line), lop, 'blocked', 'takes no new students until its course''s rows are corrected'
FROM main.enroll_section AS section
CROSS JOIN sheet_row ON course_name = enroll_parse('name', section.course)
WHERE fault IS NOT NULL GROUP BY lop;

INSERT INTO main.enroll_block(lop, reason)
SELECT blocked.class, printf('requisite fault: row %d: %!.200s', blocked.line, min(unusable.why))
FROM sheet_problem AS blocked JOIN sheet_problem AS unusable USING (line)
WHERE blocked.verdict = 'blocked' AND unusable.verdict = 'unusable' GROUP BY blocked.class;

UPDATE sheet_row SET fault = 'its course has an unusable row'
WHERE fault IS NULL AND course_name IN (SELECT course_name FROM sheet_row WHERE fault IS NOT NULL);

-- In a file with no kinds, a requisite keeps the kind that it had: in the last file, or else here.
DROP TABLE IF EXISTS temp.sheet_old_kind;
CREATE TEMP TABLE sheet_old_kind AS
SELECT enroll_parse('name', item) AS course_name, json_extract(rule.value, '$[0]') AS needs_name,
       json_extract(rule.value, '$[1]') AS kind
FROM sheet_memory AS last, json_each(last.value) AS rule WHERE 'kind' IN sheet_lacking;
INSERT INTO sheet_old_kind
SELECT enroll_parse('name', course), enroll_parse('name', needs), lower(coalesce(kind, 'passed'))
FROM main.enroll_requisite WHERE 'kind' IN sheet_lacking
  AND enroll_parse('name', course) NOT IN (SELECT course_name FROM sheet_old_kind);
CREATE INDEX temp.sheet_old_kind_course ON sheet_old_kind(course_name, needs_name);

-- Of two kinds of one requisite, the stricter counts: passed, then taken, then concurrent.
UPDATE sheet_row SET kind = coalesce((
  SELECT old.kind FROM sheet_old_kind AS old
  WHERE old.course_name = sheet_row.course_name AND needs_name = enroll_parse('name', needs)
  ORDER BY old.kind = 'concurrent', old.kind), kind);

WITH stored AS (
  SELECT course_name, printf('[%s]', group_concat(rule)) AS rules FROM (
    SELECT DISTINCT enroll_parse('name', course) AS course_name,
           json_array(enroll_parse('name', needs), lower(coalesce(kind, 'passed'))) AS rule
    FROM main.enroll_requisite ORDER BY 1, 2)
  GROUP BY course_name)
INSERT INTO sheet_value(line, what, item, field, given, stored)
SELECT min(line), 'course', course, 'requisites',
  (SELECT printf('[%s]', group_concat(rule)) FROM (
     SELECT DISTINCT json_array(enroll_parse('name', needs), kind) AS rule FROM sheet_row
     WHERE course_name = this.course_name AND needs IS NOT NULL ORDER BY 1)),
  coalesce(rules, (SELECT '[]' FROM sheet_memory WHERE field = 'requisites' AND item = course))
FROM sheet_row AS this LEFT JOIN stored USING (course_name)
WHERE fault IS NULL GROUP BY this.course_name;

DELETE FROM main.enroll_requisite
WHERE enroll_parse('name', course) IN (
  SELECT enroll_parse('name', item) FROM sheet_applied);
INSERT INTO main.enroll_requisite(course, needs, kind)
SELECT course, needs, kind FROM sheet_row
WHERE needs IS NOT NULL
  AND course_name IN (SELECT enroll_parse('name', item) FROM sheet_applied)
GROUP BY course_name, enroll_parse('name', needs), kind;

SELECT 1 WHERE enroll_sweep() IS NULL;

RELEASE import;

-- 3. Report.

SELECT * FROM sheet_report;
SELECT printf('Loaded: requisites %d, courses %d. %s',
              count(needs), count(DISTINCT course_name),
              (SELECT summary FROM sheet_unusable))
FROM sheet_row WHERE fault IS NULL;

INSERT INTO sheet_stop SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sheet_row WHERE fault IS NULL);
