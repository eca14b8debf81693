-- Finds the header of an imported spreadsheet and names its columns, for timetable.sql or
-- capacities.sql to load. Writes temporary tables only. See docs/import.md.
--
--   CREATE TEMP TABLE sheet(A, B, C, D, E, F, G, H, I, J, K);  -- a letter per column, up to Z
--   .import --csv timetable.csv sheet
--   .read sql/import/sheet.sql

.bail on
.mode list
.headers off

DROP TABLE IF EXISTS temp.sheet_row;
DROP TABLE IF EXISTS temp.sheet_column;
DROP TABLE IF EXISTS temp.sheet_cell;
DROP TABLE IF EXISTS temp.sheet_alphabet;
DROP TABLE IF EXISTS temp.sheet_field;
DROP TABLE IF EXISTS temp.sheet_problem;
DROP TABLE IF EXISTS temp.sheet_stop;
DROP VIEW IF EXISTS temp.sheet_missing;
DROP VIEW IF EXISTS temp.sheet_report;

-- The headings of each field. To read another spreadsheet, add a line. A pattern is matched
-- against the heading in lower case with spaces for underscores; lower() folds only ASCII.
CREATE TEMP TABLE sheet_field AS
WITH field(name, heading, pattern) AS (VALUES
  ('class',    'Mã_lớp',     'm[aãÃ] l[oơƠớỚ]p'),
  ('class',    'lop',        'lop'),
  ('parent',   'Mã_lớp_kèm', 'm[aãÃ] l[oơƠớỚ]p k[eèÈ]m'),
  ('course',   'Mã_HP',      'm[aãÃ] hp'),
  ('credits',  'Khối_lượng', 'kh[oôÔốỐ]i l[uưƯ][oơƠợỢ]ng'),
  ('day',      'Thứ',        'th[uưƯứỨ]'),
  ('time',     'Thời_gian',  'th[oơƠờỜ]i gian'),
  ('weeks',    'Tuần',       'tu[aâÂầẦ]n'),
  ('needs',    'Cần_TN',     'c[aâÂầẦ]n tn'),
  ('capacity', 'SL_Max',     'sl max'),
  ('kind',     'Loại_lớp',   'lo[aạẠ]i l[oơƠớỚ]p'))
SELECT * FROM field UNION SELECT name, name, name FROM field;

-- Joining an empty table pads a sheet of any width to 26 columns.
CREATE TEMP TABLE sheet_alphabet(
  A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z);

CREATE TEMP TABLE sheet_cell AS
SELECT line, key AS place, enroll_trim(value) AS value
FROM (SELECT sheet.rowid AS line, json_array(
        A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z) AS cells
      FROM temp.sheet NATURAL LEFT JOIN sheet_alphabet),
     json_each(cells)
WHERE upper(enroll_trim(value)) NOT IN ('', 'NULL');

-- A second .import would append to the first.
DROP TABLE temp.sheet;

-- The header is the row near the top that has the most headings. Some keyboards write an accent
-- as a mark after its letter, so the marks are removed first.
CREATE TEMP TABLE sheet_column AS
WITH RECURSIVE
  marks(marks) AS (SELECT char(0x300, 0x301, 0x302, 0x303, 0x309, 0x31b, 0x323)),
  plain(line, place, value, text, marks) AS (
    SELECT line, place, value,
           replace(replace(replace(lower(value), '_', ' '), char(10), ' '), char(0xa0), ' '), marks
    FROM sheet_cell, marks WHERE line <= 100
    UNION ALL
    SELECT line, place, value, replace(text, substr(marks, 1, 1), ''), substr(marks, 2)
    FROM plain WHERE marks <> ''),
  found AS (
    SELECT DISTINCT line, place, value, name
    FROM plain JOIN sheet_field ON text GLOB pattern WHERE marks = '')
SELECT * FROM found
WHERE line = (SELECT line FROM found GROUP BY line ORDER BY count(DISTINCT name) DESC, line LIMIT 1);

-- A reason to load nothing. RAISE cannot carry a value in older shells, so it is printed first.
CREATE TEMP TABLE sheet_stop(why);
CREATE TEMP TRIGGER sheet_stopped AFTER DELETE ON sheet_stop BEGIN
  SELECT RAISE(ABORT, 'nothing was loaded: the line above says why');
END;

WITH separator(mark, name, spelling) AS (
  VALUES (';', 'semicolons', ';'), (char(9), 'tabs', '\t'), ('|', 'bars', '|'), (',', 'commas', ','))
INSERT INTO sheet_stop
SELECT coalesce(
  (SELECT printf('The cells are separated by %s. Run .mode csv and .separator "%s", then ' ||
                 '.import without --csv.', separator.name, spelling)
   FROM separator, sheet_cell, sheet_field
   WHERE line <= 100 AND sheet_field.name = 'capacity'
     AND instr(value, mark) AND lower(replace(value, '_', ' ')) GLOB '*' || pattern || '*'),
  'No header in the first 100 rows: it needs Mã_lớp and SL_Max, or class and capacity. ' ||
  'Save the file as CSV UTF-8, and give the table sheet a letter for each column.')
WHERE NOT EXISTS (SELECT 1 FROM sheet_column);

INSERT INTO sheet_stop
SELECT printf('Columns %s are both headed as the %s. Rename one.',
              group_concat(char(unicode('A') + place), ' and '), name)
FROM sheet_column GROUP BY name HAVING count(*) > 1;

INSERT INTO sheet_stop
SELECT 'No rows below the header. If there should be, the lines may end in CR alone (Macintosh ' ||
       'CSV): save the file as CSV UTF-8.'
WHERE (SELECT max(line) FROM sheet_cell) = (SELECT max(line) FROM sheet_column);

SELECT why FROM sheet_stop;
DELETE FROM sheet_stop;

-- What each loader checks its own fields against.
CREATE TEMP VIEW sheet_missing(name, why) AS
SELECT name, printf('No column is headed %s. Add it, even if empty, and give the table sheet ' ||
                    'a letter for each column.', group_concat(heading, ' or '))
FROM sheet_field WHERE name NOT IN (SELECT name FROM sheet_column) GROUP BY name;

-- The rows below the header that say anything, less the header's repeats on later pages.
CREATE TEMP TABLE sheet_row(
  line INTEGER PRIMARY KEY,
  class TEXT COLLATE NOCASE, parent TEXT COLLATE NOCASE, course TEXT COLLATE NOCASE, credits TEXT,
  day TEXT, time TEXT, weeks TEXT, needs TEXT COLLATE NOCASE, capacity TEXT, kind TEXT COLLATE NOCASE
);
CREATE INDEX temp.sheet_row_class ON sheet_row(class);

INSERT INTO sheet_row
SELECT cell.line,
  max(iif(name = 'class', cell.value, NULL)),    max(iif(name = 'parent', cell.value, NULL)),
  max(iif(name = 'course', cell.value, NULL)),   max(iif(name = 'credits', cell.value, NULL)),
  max(iif(name = 'day', cell.value, NULL)),      max(iif(name = 'time', cell.value, NULL)),
  max(iif(name = 'weeks', cell.value, NULL)),    max(iif(name = 'needs', cell.value, NULL)),
  max(iif(name = 'capacity', cell.value, NULL)), max(iif(name = 'kind', cell.value, NULL))
FROM sheet_cell AS cell JOIN sheet_column AS header USING (place)
WHERE cell.line > header.line
GROUP BY cell.line HAVING NOT min(cell.value = header.value);

-- What the loaders tell the registrar. An unusable row is not loaded; any other verdict is advice.
CREATE TEMP TABLE sheet_problem(line INTEGER, class TEXT COLLATE NOCASE, verdict TEXT, why TEXT);

CREATE TEMP VIEW sheet_report AS
SELECT verdict || ': ' || iif(line IS NULL, '', 'row ' || line || ': ') ||
       iif(class IS NULL, '', 'class ' || class || ': ') || why
FROM sheet_problem
ORDER BY verdict IN ('blocked', 'left out'), verdict = 'unusable', verdict, line, class, rowid;

-- The faults that any list of classes can have.
INSERT INTO sheet_problem
SELECT line, class, 'unusable', why FROM (
  SELECT line, class, CASE
    WHEN class IS NULL THEN 'no class code'
    WHEN enroll_parse('id', class) IS NULL THEN 'the class code is too long'
    WHEN class GLOB '#*' OR class GLOB '[0-9][.,]*E+[0-9][0-9]'
      THEN 'the spreadsheet has garbled the class code'
    WHEN lower(class) IN ('total', 'total:') OR lower(class) GLOB 't[ổỔ]ng*'
      THEN 'a total, not a class'
    WHEN capacity IS NULL THEN 'no capacity'
    WHEN capacity GLOB '*[0-9].000'
      THEN 'capacity ' || quote(capacity) || ' may mean thousands: write digits alone'
    WHEN enroll_parse('count', capacity) IS NULL
      THEN 'capacity ' || quote(capacity) || ' is not a whole number like 40'
    END AS why
  FROM sheet_row)
WHERE why IS NOT NULL;
