-- Loads a list of classes and capacities that sheet.sql has read, and lists the rows it cannot
-- use. Adds classes and resizes them; evicts nobody. See docs/import.md.

.bail on

UPDATE sheet_list SET list = 'capacities';
SELECT why FROM sheet_refusal;
INSERT INTO sheet_stop SELECT why FROM sheet_refusal;
DROP VIEW IF EXISTS temp.sheet_fields;
SELECT 1 WHERE enroll_temp_view('sheet_fields', (SELECT query FROM sheet_fields_query)) IS NULL;

CREATE TABLE IF NOT EXISTS main.import_memory(
  list, field, item TEXT COLLATE NOCASE, value, PRIMARY KEY(list, field, item)) WITHOUT ROWID;

-- 1. The rows and their faults.

DROP TABLE IF EXISTS temp.sheet_row;
CREATE TEMP TABLE sheet_row(line, class TEXT COLLATE NOCASE, seats, cancelled, term, fault);
INSERT INTO sheet_row SELECT line, class, seats, cancelled, term, fault FROM sheet_class_row;

-- This loader also serves a database with no rule tables.
DROP VIEW IF EXISTS temp.sheet_term;
SELECT 1 WHERE enroll_temp_view('sheet_term', iif(
  EXISTS (SELECT 1 FROM main.sqlite_master WHERE name = 'enroll_term'),
  'SELECT lop, term FROM main.enroll_term', 'SELECT NULL AS lop, NULL AS term')) IS NULL;

UPDATE sheet_row SET fault = (
  SELECT printf('this code belongs to a class of term %s', old.term) FROM sheet_term AS old
  WHERE lop = class AND enroll_parse('name', old.term) <> enroll_parse('name', sheet_row.term))
WHERE fault IS NULL AND term IS NOT NULL;

UPDATE sheet_row SET fault = 'its rows disagree on the capacity'
WHERE fault IS NULL
  AND class IN (SELECT class FROM sheet_row GROUP BY class HAVING count(DISTINCT seats) > 1);

INSERT INTO sheet_problem
SELECT line, class, 'unusable', fault FROM sheet_row WHERE fault IS NOT NULL;
DELETE FROM sheet_row WHERE class IS NULL OR class IN (SELECT class FROM sheet_problem);

-- 2. Write.

SAVEPOINT import;
DELETE FROM main.import_memory WHERE 0;  -- takes the write lock

-- A class with no seats may have been cancelled, which even a first list does not undo.
INSERT INTO sheet_value(line, what, item, field, given, stored, by_hand)
SELECT line, 'class', class, 'capacity', seats, stored, stored = 0
FROM (SELECT min(line) AS line, class, seats,
             (SELECT capacity FROM seats WHERE lop = class) AS stored
      FROM sheet_row GROUP BY class LIMIT -1 OFFSET 0);

INSERT OR REPLACE INTO main.import_memory
SELECT 'capacities', 'cancelled', class, cancelled FROM sheet_row
WHERE 'status' NOT IN sheet_lacking;

INSERT OR REPLACE INTO seats(lop, capacity)
SELECT item, given FROM sheet_applied;

RELEASE import;

-- 3. Report.

INSERT INTO sheet_problem
SELECT min(line), class, 'cancelled', 'its capacity is taken to be 0'
FROM sheet_row WHERE cancelled GROUP BY class;

SELECT * FROM sheet_report;
SELECT printf('Loaded: classes %d, seats %d. %s', count(*), total(given),
              (SELECT summary FROM sheet_unusable))
FROM sheet_value;

INSERT INTO sheet_stop SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sheet_value);
