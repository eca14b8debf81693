-- Loads a list of classes and capacities that sheet.sql has read, and lists the rows it cannot
-- use. Adds classes and resizes them; evicts nobody. See docs/import.md.

.bail on

UPDATE sheet_list SET list = 'capacities';
SELECT why FROM sheet_refusal;
INSERT INTO sheet_stop SELECT why FROM sheet_refusal;
DROP VIEW IF EXISTS temp.sheet_fields;
SELECT 1 WHERE enroll_temp_view('sheet_fields', (SELECT query FROM sheet_fields_query)) IS NULL;
DELETE FROM sheet_problem;
DELETE FROM sheet_value;
DROP TABLE IF EXISTS temp.sheet_row;

CREATE TEMP TABLE sheet_row(line, class TEXT COLLATE NOCASE, seats, cancelled, fault);
INSERT INTO sheet_row SELECT line, class, seats, cancelled, fault FROM sheet_class_row;

UPDATE sheet_row SET fault = 'its rows disagree on the capacity'
WHERE fault IS NULL
  AND class IN (SELECT class FROM sheet_row GROUP BY class HAVING count(DISTINCT seats) > 1);

INSERT INTO sheet_problem
SELECT line, class, 'unusable', fault FROM sheet_row WHERE fault IS NOT NULL;
DELETE FROM sheet_row WHERE class IS NULL OR class IN (SELECT class FROM sheet_problem);

CREATE TABLE IF NOT EXISTS main.import_memory(
  list, field, item TEXT COLLATE NOCASE, value, PRIMARY KEY(list, field, item)) WITHOUT ROWID;

SAVEPOINT import;
DELETE FROM main.import_memory WHERE 0;  -- takes the write lock

-- A class with no seats may have been cancelled, which even a first list does not undo.
INSERT INTO sheet_value(line, what, item, field, given, stored, by_hand)
SELECT line, 'class', class, 'capacity', seats, stored, stored = 0
FROM (SELECT min(line) AS line, class, seats,
             (SELECT capacity FROM seats WHERE lop = class) AS stored
      FROM sheet_row GROUP BY class LIMIT -1 OFFSET 0);

INSERT OR REPLACE INTO seats(lop, capacity)
SELECT item, given FROM sheet_value WHERE action = 'apply';

RELEASE import;

INSERT INTO sheet_problem
SELECT min(line), class, 'cancelled', 'its capacity is taken to be 0'
FROM sheet_row WHERE cancelled GROUP BY class;

SELECT * FROM sheet_report;
SELECT printf('Loaded: classes %d, seats %d. Unusable rows: %d.', count(*), total(given),
              (SELECT count(DISTINCT line) FROM sheet_problem WHERE verdict = 'unusable'))
FROM sheet_value;

INSERT INTO sheet_stop SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sheet_value);
