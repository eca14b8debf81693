-- Loads a list of classes and capacities that sheet.sql has read, and lists the rows it cannot
-- use. Adds classes and resizes them; evicts nobody. See docs/import.md.

.bail on

INSERT INTO sheet_stop SELECT why FROM sheet_missing WHERE name IN ('class', 'capacity');
SELECT why FROM sheet_stop;
DELETE FROM sheet_stop;

INSERT INTO sheet_problem
SELECT line, class, 'unusable', 'its rows disagree on the capacity' FROM sheet_row
WHERE class IN (SELECT class FROM sheet_row
                GROUP BY class HAVING count(DISTINCT enroll_parse('count', capacity)) > 1);

DELETE FROM sheet_row WHERE class IS NULL OR class IN (SELECT class FROM sheet_problem);

BEGIN IMMEDIATE;

INSERT INTO sheet_problem
SELECT min(line), class, 'resized', printf('capacity was %d, now %d', old.capacity, sheet_row.capacity)
FROM sheet_row JOIN seats AS old ON old.lop = class
WHERE old.capacity <> enroll_parse('count', sheet_row.capacity) GROUP BY class;

INSERT OR REPLACE INTO seats(lop, capacity)
SELECT class, enroll_parse('count', capacity) FROM sheet_row GROUP BY class;

COMMIT;

SELECT * FROM sheet_report;
SELECT printf('Loaded: classes %d, seats %d. Unusable rows: %d.', count(*), total(capacity),
              (SELECT count(DISTINCT line) FROM sheet_problem WHERE verdict = 'unusable'))
FROM (SELECT enroll_parse('count', capacity) AS capacity FROM sheet_row GROUP BY class);

DROP TABLE sheet_row;
