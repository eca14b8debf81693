-- Loads a timetable, one row per meeting, that sheet.sql has read: classes, sections, meetings and
-- credits. Lists the rows it cannot use, and blocks their classes until a later run mends them.
-- Safe to repeat: it evicts nobody, and writes in one transaction. See docs/import.md.

.bail on

-- A misspelt heading must not switch a rule off, so every column is required.
INSERT INTO sheet_stop SELECT why FROM sheet_missing;

-- Nobody can tell which classes lost a meeting inside such a cell.
INSERT INTO sheet_stop
SELECT printf('Row %d, column %s: a quote is not closed, so this cell holds the rows after it.',
              line, char(unicode('A') + place))
FROM sheet_cell WHERE instr(value, char(10)) AND length(value) - length(replace(value, ',', '')) >= 9
  AND line > (SELECT line FROM sheet_column);

SELECT why FROM sheet_stop;
DELETE FROM sheet_stop;

-- 1. Split the cells that hold two things: '0920-1145' and '3(2-1-0-4)'.

ALTER TABLE sheet_row ADD COLUMN starts TEXT;
ALTER TABLE sheet_row ADD COLUMN ends TEXT;

UPDATE sheet_row SET
  time = replace(replace(time, '–', '-'), '—', '-'),
  credits = substr(credits, 1, instr(credits || '(', '(') - 1),
  parent = nullif(parent, class);

UPDATE sheet_row SET
  starts = substr(time, 1, instr(time, '-') - 1),
  ends = substr(time, instr(time, '-') + 1)
WHERE instr(time, '-');

-- 2. Find the unusable rows. The extension judges the values, as it will when they are inserted.
-- Its reasons open by naming the row, up to "': ", which the report does in its own way.

INSERT INTO sheet_problem
SELECT line, class, 'unusable', iif(why GLOB 'enroll_*', substr(why, instr(why, ''': ') + 3), why)
FROM (
  SELECT line, class, coalesce(
    CASE WHEN course IS NULL THEN 'no course'
         WHEN course GLOB '#*' THEN 'the spreadsheet has garbled the course code'
         WHEN day IS NULL AND time IS NOT NULL THEN 'a time but no day'
         WHEN time IS NULL AND day IS NOT NULL THEN 'a day but no time'
         WHEN starts IS NULL AND time IS NOT NULL
           THEN 'time ' || quote(time) || ' is not a range such as 0920-1145' END,
    enroll_problem('enroll_section', class, course, kind, parent, needs),
    iif(credits IS NULL, NULL, enroll_problem('enroll_course', course, credits)),
    iif(day IS NULL, NULL, enroll_problem('enroll_meeting', class, day, starts, ends, weeks)),
    iif(enroll_parse('time', starts) < 5 * 60,
        'time ' || quote(time) || ' is before 05:00; use the 24-hour clock, not periods', NULL)) AS why
  FROM sheet_row WHERE line NOT IN (SELECT line FROM sheet_problem))
WHERE why IS NOT NULL;

-- Merged cells leave a class's later meetings without a code.
INSERT INTO sheet_problem
SELECT line, (SELECT class FROM sheet_row AS above
              WHERE above.line < orphan.line AND +class IS NOT NULL ORDER BY line DESC),
       'unusable', 'this meeting may belong to it'
FROM sheet_row AS orphan WHERE class IS NULL AND time IS NOT NULL AND line > (
  SELECT min(line) FROM sheet_row WHERE class IS NOT NULL);

-- Each class and course is described by its first usable row; the others must agree.
DROP TABLE IF EXISTS temp.sheet_class;
CREATE TEMP TABLE sheet_class(
  class TEXT COLLATE NOCASE PRIMARY KEY, line, course TEXT COLLATE NOCASE, kind, parent, needs, capacity);
INSERT INTO sheet_class
SELECT class, min(line), course, kind, parent, needs, enroll_parse('count', capacity)
FROM sheet_row WHERE line NOT IN (SELECT line FROM sheet_problem) GROUP BY class;

DROP TABLE IF EXISTS temp.sheet_course;
CREATE TEMP TABLE sheet_course(course TEXT COLLATE NOCASE PRIMARY KEY, line, credits);
INSERT INTO sheet_course
SELECT course, min(line), enroll_parse('credits', credits) FROM sheet_row
WHERE credits IS NOT NULL AND line NOT IN (SELECT line FROM sheet_problem) GROUP BY course;

INSERT INTO sheet_problem
SELECT line, class, 'unusable', why FROM (
  SELECT this.line, this.class, CASE
    WHEN this.course <> first.course THEN 'its course differs from row ' || first.line
    WHEN this.kind IS NOT first.kind THEN 'its kind differs from row ' || first.line
    WHEN this.parent IS NOT first.parent THEN 'its parent differs from row ' || first.line
    WHEN this.needs IS NOT first.needs THEN 'the kinds it needs differ from row ' || first.line
    WHEN enroll_parse('count', this.capacity) <> first.capacity
      THEN 'its capacity differs from row ' || first.line
    WHEN enroll_parse('credits', this.credits) <> course.credits
      THEN 'its credits differ from row ' || course.line
    END AS why
  FROM sheet_row AS this
  JOIN sheet_class AS first USING (class)
  LEFT JOIN sheet_course AS course ON course.course = this.course
  WHERE this.line NOT IN (SELECT line FROM sheet_problem))
WHERE why IS NOT NULL;

-- 3. Load a repeated meeting once.

DROP TABLE IF EXISTS temp.sheet_meeting;
CREATE TEMP TABLE sheet_meeting AS
SELECT line, class, day, starts, ends, weeks, min(line) OVER (
  PARTITION BY class, enroll_parse('day', day), enroll_parse('time', starts),
               enroll_parse('time', ends), enroll_parse('weeks', weeks)) AS first_line
FROM sheet_row WHERE day IS NOT NULL AND line NOT IN (SELECT line FROM sheet_problem);

INSERT INTO sheet_problem
SELECT line, class, 'repeated', 'the same meeting as row ' || first_line
FROM sheet_meeting WHERE line <> first_line;

-- 4. Write.

BEGIN IMMEDIATE;

SELECT 1 WHERE enroll_init() IS NULL;

INSERT INTO sheet_problem
SELECT NULL, ma, 'absent', 'not in the file, so left as it is'
FROM main.lop WHERE NOT EXISTS (SELECT 1 FROM sheet_row WHERE class = CAST(ma AS TEXT));

-- A class that is already loaded keeps its rules until all its new rows are usable.
DELETE FROM sheet_class
WHERE class IN (SELECT class FROM sheet_problem WHERE verdict = 'unusable')
  AND EXISTS (SELECT 1 FROM main.lop WHERE ma = class);

-- A reserve for a cohort that nobody is in blocks a class without losing its capacity. A window
-- could not: any other window that covers the class would open it.
INSERT INTO sheet_problem
SELECT DISTINCT NULL, class, 'blocked', 'takes no new students until its rows are corrected'
FROM sheet_problem WHERE verdict = 'unusable'
  AND (class IN (SELECT class FROM sheet_class) OR EXISTS (SELECT 1 FROM main.lop WHERE ma = class));

INSERT INTO sheet_problem
SELECT DISTINCT NULL, class, 'left out', 'has no usable row, so was not created' FROM sheet_row
WHERE course IS NOT NULL AND class NOT IN (SELECT class FROM sheet_class)
  AND class IS NOT NULL AND NOT EXISTS (SELECT 1 FROM main.lop WHERE ma = class);

DELETE FROM main.enroll_reserve
WHERE cohort = 'timetable fault' AND lop IN (SELECT class FROM sheet_row);
INSERT INTO main.enroll_reserve(lop, cohort, seats)
SELECT class, 'timetable fault', 1000000 FROM sheet_problem WHERE verdict = 'blocked';

DELETE FROM main.enroll_section WHERE lop IN (SELECT class FROM sheet_class);
INSERT INTO main.enroll_section(lop, course, kind, parent, needs)
SELECT class, course, kind, parent, needs FROM sheet_class;

DELETE FROM main.enroll_meeting WHERE lop IN (SELECT class FROM sheet_class);
INSERT INTO main.enroll_meeting(lop, day, starts, ends, weeks)
SELECT class, day, starts, ends, weeks FROM sheet_meeting
WHERE line = first_line AND class IN (SELECT class FROM sheet_class) ORDER BY line;

INSERT OR REPLACE INTO main.enroll_course(course, credits)
SELECT course, credits FROM sheet_course WHERE course IN (SELECT course FROM sheet_class);

-- Capacities come last, so that the waiters they promote are judged by the new rules.
INSERT INTO sheet_problem
SELECT line, class, 'resized', printf('capacity was %d, now %d', old.capacity, new.capacity)
FROM sheet_class AS new JOIN main.enroll_class AS old ON old.lop = new.class
WHERE old.capacity <> new.capacity;

INSERT OR REPLACE INTO seats(lop, capacity)
SELECT class, capacity FROM sheet_class AS new WHERE NOT EXISTS (
  SELECT 1 FROM main.enroll_class AS old WHERE old.lop = new.class AND old.capacity = new.capacity);

SELECT 1 WHERE enroll_sweep() IS NULL;

COMMIT;

-- 5. Report. These rows were loaded as written, but are probably not what was meant.

INSERT INTO sheet_problem
SELECT line, class, 'no parent', 'cannot be taken: class ' || parent || ' does not exist'
FROM sheet_class WHERE parent IS NOT NULL AND NOT EXISTS (SELECT 1 FROM main.lop WHERE ma = parent);

WITH RECURSIVE needed(line, class, course, kind, rest) AS (
  SELECT line, class, course, NULL, needs || ',' FROM sheet_class WHERE needs IS NOT NULL
  UNION ALL
  SELECT line, class, course, enroll_trim(substr(rest, 1, instr(rest, ',') - 1)),
         substr(rest, instr(rest, ',') + 1)
  FROM needed WHERE rest <> '')
INSERT INTO sheet_problem
SELECT line, class, 'not offered', printf('cannot be taken: course %s has no %s class', course, kind)
FROM needed WHERE kind IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM main.enroll_section AS section
  WHERE section.course = needed.course AND section.kind = needed.kind);

INSERT INTO sheet_problem
SELECT min(line), NULL, 'no credits', 'course ' || course || ' counts for nothing in the credit limit'
FROM sheet_class WHERE course NOT IN (SELECT course FROM main.enroll_course)
  AND EXISTS (SELECT 1 FROM main.enroll_course)
GROUP BY course;

SELECT * FROM sheet_report;

WITH unusable AS (SELECT line FROM sheet_problem WHERE verdict = 'unusable')
SELECT printf('Read: rows %d, unscheduled %d, unusable %d.', count(*),
              total(day IS NULL AND time IS NULL AND line NOT IN unusable), total(line IN unusable))
FROM sheet_row;

SELECT printf('Loaded: classes %d, courses %d, seats %d.',
              count(*), count(DISTINCT course), total(capacity))
FROM sheet_class;

SELECT 'Some students'' seats break the rules as they now stand. SELECT enroll_check() lists them.'
FROM (SELECT char(10) || enroll_check() AS findings LIMIT 1)
WHERE EXISTS (
  SELECT 1 FROM json_each('["same_course", "incomplete", "time_clash", "credit_limit"]')
  WHERE instr(findings, char(10) || value));

DROP TABLE sheet_row;
