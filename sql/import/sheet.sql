-- The first step of every import: finds the header of a spreadsheet and names its columns. It also
-- defines what the loaders in this folder share. It changes no data. See docs/import.md.
--
--   .import --csv timetable.csv enroll_sheet
--   .read /usr/share/enroll/import/sheet.sql
--   .read /usr/share/enroll/import/timetable.sql

.bail on
.mode list
.headers off

-- What an earlier import on this connection left.
DROP TABLE IF EXISTS temp.sheet_source;
DROP TABLE IF EXISTS temp.sheet_cell;
DROP TABLE IF EXISTS temp.sheet_column;
DROP TABLE IF EXISTS temp.sheet_line;
DROP TABLE IF EXISTS temp.sheet_field;
DROP TABLE IF EXISTS temp.sheet_heading;
DROP TABLE IF EXISTS temp.sheet_status;
DROP TABLE IF EXISTS temp.sheet_garbled;
DROP TABLE IF EXISTS temp.sheet_marked;
DROP TABLE IF EXISTS temp.sheet_list;
DROP TABLE IF EXISTS temp.sheet_problem;
DROP TABLE IF EXISTS temp.sheet_value;
DROP VIEW IF EXISTS temp.sheet_stop;
DROP VIEW IF EXISTS temp.sheet_unpivoted;
DROP VIEW IF EXISTS temp.sheet_unreadable;
DROP VIEW IF EXISTS temp.sheet_data;
DROP VIEW IF EXISTS temp.sheet_known;
DROP VIEW IF EXISTS temp.sheet_mapping;
DROP VIEW IF EXISTS temp.sheet_mapped;
DROP VIEW IF EXISTS temp.sheet_given;
DROP VIEW IF EXISTS temp.sheet_lacking;
DROP VIEW IF EXISTS temp.sheet_missing;
DROP VIEW IF EXISTS temp.sheet_refusal;
DROP VIEW IF EXISTS temp.sheet_fields_query;
DROP VIEW IF EXISTS temp.sheet_fields;
DROP VIEW IF EXISTS temp.sheet_class_row;
DROP VIEW IF EXISTS temp.sheet_student_row;
DROP VIEW IF EXISTS temp.sheet_report;
DROP VIEW IF EXISTS temp.sheet_unusable;
DROP VIEW IF EXISTS temp.sheet_memory;
DROP VIEW IF EXISTS temp.sheet_applied;

-- A row inserted here ends the script. RAISE cannot carry a value in older shells, so each script
-- prints its reason first.
CREATE TEMP VIEW sheet_stop(why) AS SELECT NULL WHERE 0;
CREATE TEMP TRIGGER sheet_stopped INSTEAD OF INSERT ON sheet_stop BEGIN
  SELECT RAISE(ABORT, 'nothing was loaded: the lines above say why');
END;

-- 1. The fields of each list, and the headings that they are known by.

-- A 'required' field must be given. An 'expected' one can be left out only on purpose, so that a
-- misspelt heading cannot switch a rule off. A field may stand in for another, as periods for time.
CREATE TEMP TABLE sheet_field AS
WITH fields(list, need, instead_of, names) AS (VALUES
  ('timetable', 'required', NULL, '["class", "course", "capacity"]'),
  ('timetable', 'expected', NULL, '["kind", "parent", "needs", "credits", "day", "time", "weeks"]'),
  ('timetable', 'optional', 'credits', '["class_credits"]'),
  ('timetable', 'optional', 'time', '["starts", "periods", "first_period"]'),
  ('timetable', 'optional', 'weeks', '["weeks_by_position", "first_date"]'),
  ('timetable', 'optional', NULL, '["ends", "clock", "period_count", "last_date", "every",
     "date_order", "term_starts", "term", "pool", "pool_capacity", "status"]'),
  ('capacities', 'required', NULL, '["class", "capacity"]'),
  ('capacities', 'optional', NULL, '["status", "term"]'),
  ('students', 'required', NULL, '["student"]'),
  ('students', 'expected', NULL, '["cohort", "max_credits"]'),
  ('transcripts', 'required', NULL, '["student", "course", "passed"]'),
  ('requisites', 'required', NULL, '["course", "needs"]'),
  ('requisites', 'expected', NULL, '["kind"]'),
  ('wishes', 'required', NULL, '["student", "wish"]'),
  ('wishes', 'expected', NULL, '["rank"]'))
SELECT list, value AS name, need, instead_of FROM fields, json_each(names);

CREATE TEMP TABLE sheet_heading AS
WITH heading(field, heading) AS (VALUES
  ('class', 'Mã_lớp'), ('class', 'lop'), ('parent', 'Mã_lớp_kèm'), ('course', 'Mã_HP'),
  ('course', 'Mã_học_phần'), ('course', 'Mã_MH'), ('credits', 'Khối_lượng'), ('day', 'Thứ'),
  ('day', 'days'), ('time', 'Thời_gian'), ('periods', 'Tiết'), ('first_period', 'Tiết_bắt_đầu'),
  ('period_count', 'Số_tiết'), ('weeks', 'Tuần'), ('every', 'Cách_tuần'), ('needs', 'Cần_TN'),
  ('capacity', 'SL_Max'), ('kind', 'Loại_lớp'), ('status', 'Trạng_thái'), ('status', 'cancelled'),
  ('student', 'sinh_vien'), ('student', 'MSSV'), ('student', 'Mã_SV'), ('student', 'student_id'),
  ('cohort', 'Khóa'), ('passed', 'Đạt'), ('wish', 'Nguyện_vọng'))
SELECT *, replace(enroll_parse('words', heading), ' ', '') AS letters
FROM (SELECT * FROM heading UNION ALL SELECT DISTINCT name, name FROM sheet_field);

-- What a class's status may say, as enroll_parse('words') spells it. Closed and full classes still
-- run.
CREATE TEMP TABLE sheet_status AS
SELECT value AS words, column1 AS cancelled FROM (VALUES
  (1, '["cancelled", "canceled", "cancel", "huy", "huy lop", "da huy", "lop huy", "bi huy"]'),
  (0, '["open", "closed", "full", "active", "wait list", "waitlist", "mo", "dang mo", "mo lop",
        "dang ky", "dang xep tkb", "dieu chinh dk", "ket thuc dk"]')), json_each(column2);

-- What a spreadsheet or a keyboard makes of a code: #N/A, 1.2E+05, 13,042, NaN, full-width digits.
CREATE TEMP TABLE sheet_garbled AS
SELECT value AS pattern FROM json_each(
  '["#*", "[0-9]*E+[0-9][0-9]", "[0-9]*,[0-9][0-9][0-9]", "[Nn]a[Nn]", "[Nn]/[Aa]", "*[０-９]*"]');

-- 2. The cells. They come from a table `sheet` that the registrar made, or else from enroll_sheet,
-- which .import made and whose column names are the file's first row.

CREATE TEMP TABLE sheet_source AS
SELECT cid AS place, name, 0 AS is_first_row FROM pragma_table_info('sheet', 'temp');
INSERT INTO sheet_source SELECT cid, name, 1 FROM pragma_table_info('enroll_sheet')
WHERE NOT EXISTS (SELECT 1 FROM sheet_source);

SELECT 'There is no file to read. First run .import --csv FILE enroll_sheet'
WHERE NOT EXISTS (SELECT 1 FROM sheet_source);
INSERT INTO sheet_stop SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sheet_source);

SELECT 1 WHERE enroll_temp_view('sheet_unpivoted', (
  SELECT group_concat(printf('SELECT %d AS place, _rowid_ + %d AS line, "%w" AS raw FROM %s',
      place, is_first_row, name, iif(is_first_row, 'enroll_sheet', 'temp.sheet')), ' UNION ALL ')
  FROM sheet_source)) IS NULL;

-- Some programs save the code 453 as 453.0. indented is the cell with its leading spaces, which
-- count in weeks by position.
CREATE TEMP TABLE sheet_cell(
  place INTEGER, line INTEGER, value, indented, PRIMARY KEY(place, line)) WITHOUT ROWID;
INSERT INTO sheet_cell
SELECT place, line,
       iif(value GLOB '?*.0'
         AND ltrim(value, '0123456789') = '.0', substr(value, 1, length(value) - 2), value),
       iif(instr(raw, value) > 1, raw, NULL)
FROM (SELECT *, enroll_trim(raw) AS value FROM (
        SELECT place, 1 AS line, name AS raw FROM sheet_source
        WHERE is_first_row AND name <> '?' AND name NOT GLOB '[?]_[0-9]*'
        UNION ALL SELECT * FROM sheet_unpivoted) LIMIT -1 OFFSET 0)
WHERE value COLLATE NOCASE NOT IN ('', 'NULL');
CREATE INDEX temp.sheet_cell_indented ON sheet_cell(line, value, indented)
WHERE indented IS NOT NULL;

-- A second .import would append to the first.
DROP VIEW sheet_unpivoted;
DROP TABLE IF EXISTS temp.sheet;
DROP TABLE IF EXISTS enroll_sheet;

-- 3. The header: of the first 100 rows, the one with the most known headings. Where none has two,
-- it is the first that is more than half as full as the fullest.

CREATE TEMP TABLE sheet_column AS
WITH
  top AS (
    SELECT line, place, value,
           iif(value GLOB '1234567890*' AND value NOT GLOB '*[^0-9]*' AND line = (
                 SELECT min(line) FROM sheet_cell AS above WHERE above.place = cell.place),
               'weeks_by_position', field) AS field
    FROM sheet_cell AS cell
    LEFT JOIN sheet_heading ON letters = replace(enroll_parse('words', value), ' ', '')
    WHERE line <= 100),
  candidate AS (
    SELECT line, count(DISTINCT field) AS known, count(*) AS width FROM top GROUP BY line)
SELECT line, place, value, field,
       iif(place < 26, '', char(64 + place / 26)) || char(65 + place % 26) AS letter,
       replace(replace(replace(replace(value, char(13), ''), char(10), ' '), '[', '('), ']', ')')
         AS name
FROM top WHERE line = (
  SELECT line FROM candidate
  ORDER BY iif(known > 1, known, 0) DESC, 2 * width > (SELECT max(width) FROM candidate) DESC,
    line);

-- The rows below the header that say anything, less the header's repeats on later pages.
CREATE TEMP TABLE sheet_line(line INTEGER PRIMARY KEY);
INSERT OR IGNORE INTO sheet_line
SELECT cell.line FROM sheet_column AS header CROSS JOIN sheet_cell AS cell USING (place)
WHERE cell.line > header.line AND cell.value <> header.value;

-- A file that cannot be read as a table stops here.
CREATE TEMP VIEW sheet_unreadable(why) AS
WITH
  header AS (SELECT max(line) AS line, count(*) AS width,
    count(DISTINCT field) AS known FROM sheet_column),
  separator(mark, name, spelling) AS (
    VALUES (';', 'semicolons', ';'), (char(9), 'tabs', '\t'), ('|', 'bars', '|'),
      (',', 'commas', ','))
SELECT coalesce(
  (SELECT printf('The cells are separated by %s. Run .mode csv and .separator "%s", then ' ||
                 '.import without --csv.', name, spelling)
   FROM separator, sheet_cell AS cell
   WHERE known < 2 AND place = 0 AND cell.line <= 100
     AND length(value) - length(replace(value, mark, '')) >= width
   GROUP BY mark
   HAVING count(*) > 1 ORDER BY sum(length(value) - length(replace(value, mark, ''))) DESC),
  iif(width < 2 AND known = 0,
      'No header in the first 100 rows. Save the file as CSV UTF-8. If a title stands above the ' ||
      'header, leave it out with .import --skip ROWS.', NULL),
  -- .import makes as many columns as the first row has cells. A spreadsheet pads its title rows.
  (SELECT printf('Row 1 is not the header and may be shorter than it, so cells may be lost. ' ||
                 'Leave out the rows above the header, with .import --skip %d.', header.line - 1)
   FROM sheet_source AS source JOIN sheet_cell AS cell USING (place)
   WHERE is_first_row AND header.line > 1 AND cell.line = 1
     AND (place = (SELECT max(place) FROM sheet_source) OR value LIKE 'sep=%')),
  iif(EXISTS (SELECT 1 FROM sheet_line), NULL,
      'No rows below the header. If there should be, the lines may end in CR alone (Macintosh ' ||
      'CSV): save the file as CSV UTF-8.'),
  -- Nobody can tell which rows were lost inside such a cell.
  (SELECT printf('Row %d, column %s: a quote is not closed, so this cell holds the rows after it.',
                 cell.line, iif(place < 26, '', char(64 + place / 26)) || char(65 + place % 26))
   FROM sheet_cell AS cell
   WHERE instr(value, char(10)) AND cell.line > header.line
     AND length(value) - length(replace(value, ',', '')) >= min(9, width - 1))) AS why
FROM header WHERE why IS NOT NULL;

SELECT why FROM sheet_unreadable;
INSERT INTO sheet_stop SELECT why FROM sheet_unreadable;

-- The cells that call a class cancelled. Huy with no accent is also a person's name.
CREATE TEMP TABLE sheet_marked(line INTEGER PRIMARY KEY, value);
INSERT OR IGNORE INTO sheet_marked
SELECT line, value FROM sheet_cell
WHERE (value LIKE '%h%y%' OR value LIKE '%cancel%') AND value NOT LIKE 'huy'
  AND enroll_parse('words', value) IN (SELECT words FROM sheet_status WHERE cancelled);

-- 4. Two views for a mapping to read. sheet_data has each column under its heading, and again in
-- lower case where SQL would not see that the two are alike. sheet_known has those with a known
-- heading under the field's name.

UPDATE sheet_column SET name = name || ' ' || letter
WHERE name LIKE 'line' OR EXISTS (
  SELECT 1 FROM sheet_column AS other
  WHERE other.place <> sheet_column.place
    AND enroll_parse('name', other.value) = enroll_parse('name', sheet_column.value));

SELECT 1 WHERE enroll_temp_view('sheet_data', (
  SELECT 'SELECT line, ' || group_concat(printf(
    '(SELECT value FROM sheet_cell WHERE place = %d AND line = sheet_line.line) AS "%w"', place,
      name))
    || ' FROM sheet_line'
  FROM (SELECT place, name FROM sheet_column
        UNION ALL
        SELECT place, enroll_parse('name', name) FROM sheet_column
        WHERE enroll_parse('name', name) <> lower(name)))) IS NULL;

SELECT 1 WHERE enroll_temp_view('sheet_known', (
  SELECT printf('SELECT line%s FROM sheet_data',
    group_concat(printf(', "%w" AS "%w"', name, field), ''))
  FROM sheet_column WHERE field IS NOT NULL)) IS NULL;

-- 5. Which fields the file gives, by its mapping or else by its headings.

-- A loader begins by naming its list here.
CREATE TEMP TABLE sheet_list AS SELECT NULL AS list;
CREATE TEMP TRIGGER sheet_list_named AFTER UPDATE ON sheet_list BEGIN
  DELETE FROM sheet_problem;
  DELETE FROM sheet_value;
END;

CREATE TEMP VIEW sheet_mapped(name) AS SELECT lower(name) FROM pragma_table_info('sheet_mapping');

CREATE TEMP VIEW sheet_given AS
SELECT * FROM sheet_field NATURAL JOIN sheet_list WHERE name IN (
  SELECT name FROM sheet_mapped
  UNION ALL SELECT field FROM sheet_column WHERE NOT EXISTS (SELECT 1 FROM sheet_mapped));

-- The fields that are not given, and that nothing stands in for. They must change nothing.
CREATE TEMP VIEW sheet_lacking(name) AS
SELECT name FROM sheet_field NATURAL JOIN sheet_list
WHERE instead_of IS NULL AND name NOT IN (SELECT coalesce(instead_of, name) FROM sheet_given);

-- Those that the file may not lack. Part of a meeting needs its day and time. When every column has
-- a known heading, none can be a misspelt one.
CREATE TEMP VIEW sheet_missing(name, is_required) AS
SELECT name, need = 'required' OR name IN ('day', 'time') AND EXISTS (
  SELECT 1 FROM sheet_given WHERE coalesce(instead_of, name) IN ('day', 'time', 'weeks'))
  AS is_required
FROM sheet_field NATURAL JOIN sheet_list
WHERE name IN sheet_lacking
  AND (is_required OR need = 'expected' AND NOT EXISTS (SELECT 1 FROM sheet_mapped) AND EXISTS (
    SELECT 1 FROM sheet_source LEFT JOIN sheet_column USING (place)
    WHERE NOT is_first_row OR line IS NOT 1 OR field IS NULL));

-- Why a loader cannot use the headings or the mapping.
CREATE TEMP VIEW sheet_refusal(why) AS
WITH RECURSIVE
  unmapped AS (SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sheet_mapped)),
  quoted(name, rest) AS (
    SELECT NULL, sql FROM sqlite_temp_master WHERE name = 'sheet_mapping'
    UNION ALL
    SELECT substr(rest, instr(rest, '"') + 1, instr(substr(rest, instr(rest, '"') + 1), '"') - 1),
           substr(rest, instr(rest, '"') + instr(substr(rest, instr(rest, '"') + 1), '"') + 1)
    FROM quoted WHERE rest GLOB '*"*"*')
SELECT 'No header with known headings in the first 100 rows. The file must be saved as CSV UTF-8.'
FROM unmapped WHERE NOT EXISTS (SELECT 1 FROM sheet_given)
UNION ALL
SELECT printf('No column is headed %s.',
              (SELECT group_concat(heading, ' or ') FROM sheet_heading WHERE field = name))
FROM unmapped, sheet_missing WHERE EXISTS (SELECT 1 FROM sheet_given)
UNION ALL
SELECT printf('Columns %s are both headed as the %s. Rename one, or choose in a mapping.',
              group_concat(letter, ' and '), field)
FROM unmapped, sheet_column WHERE field IN (SELECT name FROM sheet_given)
GROUP BY field HAVING count(*) > 1
UNION ALL
SELECT 'To say what the columns mean, complete this mapping, run it, and read the loader again:' ||
  char(10) || 'CREATE TEMP VIEW sheet_mapping AS SELECT line' || (
    SELECT group_concat(printf(',%s  %s AS %s', char(10), coalesce(
      (SELECT '[' || c.name || ']' FROM sheet_column AS c WHERE c.field = f.name), 'NULL'), f.name),
        '')
    FROM sheet_field AS f NATURAL JOIN sheet_list
    WHERE f.name IN (SELECT name FROM sheet_missing WHERE is_required
                     UNION ALL SELECT name FROM sheet_given)) ||
  char(10) || 'FROM sheet_data;' || char(10) || coalesce(
    (SELECT '-- Add those of these that the file has: ' || group_concat(name, ', ') || char(10)
     FROM sheet_missing WHERE NOT is_required), '') ||
  '-- The columns are ' || (SELECT group_concat('[' || name || ']', ', ') FROM sheet_column)
FROM unmapped WHERE EXISTS (SELECT 1 FROM sheet_missing)
UNION ALL
SELECT printf('The mapping must give %s.', name)
FROM (SELECT 'line' AS name UNION ALL SELECT name FROM sheet_missing)
WHERE EXISTS (SELECT 1 FROM sheet_mapped) AND name NOT IN sheet_mapped
UNION ALL
SELECT iif(name GLOB '*:[0-9]*',
  printf('The mapping gives %s twice.', substr(name, 1, instr(name, ':') - 1)),
           printf('The mapping gives %s, which is not one of the fields: %s.', name,
                  (SELECT group_concat(name, ', ') FROM sheet_field NATURAL JOIN sheet_list)))
FROM sheet_mapped
WHERE name NOT IN (SELECT 'line' UNION ALL SELECT name FROM sheet_field NATURAL JOIN sheet_list
                   UNION ALL SELECT field FROM sheet_column WHERE field IS NOT NULL)
UNION ALL
-- SQLite would take a misspelt name in double quotes for a piece of text.
SELECT printf('The mapping names "%s", which is not a column of the file. Write columns in ' ||
              '[brackets] and text in ''single quotes''.', name)
FROM quoted WHERE NOT instr(name, '''') AND lower(name) NOT IN (
  SELECT lower(name) FROM pragma_table_info('sheet_data') UNION ALL SELECT name FROM sheet_field);

-- 6. The rows, as fields.

-- The query of the view sheet_fields: every field as trimmed text, or NULL where it is empty or not
-- given. OFFSET keeps SQLite from working a field out again at each use.
CREATE TEMP VIEW sheet_fields_query(query) AS
SELECT printf('SELECT line, %s FROM %s LIMIT -1 OFFSET 0',
  group_concat(iif(name IN (SELECT name FROM sheet_given),
    printf('nullif(enroll_trim(CAST("%w" AS TEXT)), '''')', name), 'NULL') ||
      printf(' AS "%w"', name)),
  iif(EXISTS (SELECT 1 FROM sheet_mapped), 'sheet_mapping', 'sheet_known'))
FROM (SELECT DISTINCT name FROM sheet_field);

-- The rows of a list of classes, with the faults that any such list can have. In a file with no
-- status, a class that was cancelled last time still is.
CREATE TEMP VIEW sheet_class_row AS
SELECT fields.*, iif(cancelled, 0, enroll_parse('count', capacity)) AS seats,
  CASE
    WHEN class IS NULL THEN 'no class code'
    WHEN enroll_parse('id', class) IS NULL THEN 'the class code ' || enroll_problem('id', class)
    WHEN EXISTS (SELECT 1 FROM sheet_garbled WHERE class GLOB pattern)
      THEN 'the spreadsheet has garbled the class code'
    WHEN course IS NULL AND EXISTS (
        SELECT 1 FROM json_each('["total *", "grand total *", "tong ", "tong cong *", "tong so *"]')
        WHERE enroll_parse('words', class) || ' ' GLOB value)
      THEN 'a total, not a class'
    WHEN cancelled IS NULL
      THEN printf('status %Q is not known; in a mapping, give ''open'' or ''cancelled'' AS status',
        status)
    WHEN marked.value IS NOT NULL AND 'status' IN sheet_lacking
      THEN printf('a cell says %Q; in a mapping, give its column AS status, or NULL AS status',
        marked.value)
    WHEN cancelled THEN NULL
    WHEN capacity IS NULL THEN 'no capacity'
    WHEN enroll_parse('count', capacity) IS NULL AND capacity GLOB '*[0-9].[0-9][0-9][0-9]'
      THEN printf('capacity %Q may mean thousands: write digits alone', capacity)
    WHEN enroll_parse('count', capacity) IS NULL
      THEN printf('capacity %Q is not a whole number like 40', capacity)
  END AS fault
FROM (
  SELECT *, CASE
      WHEN status IS NOT NULL
        THEN (SELECT cancelled FROM sheet_status WHERE words = enroll_parse('words', status))
      WHEN 'status' IN sheet_lacking
        THEN EXISTS (
          SELECT 1 FROM sheet_memory WHERE field = 'cancelled' AND item = class AND value)
      ELSE 0
    END AS cancelled
  FROM sheet_fields) AS fields
LEFT JOIN sheet_marked AS marked USING (line)
WHERE coalesce(class, course, capacity, parent, kind, day, time, starts, periods,
  first_period) IS NOT NULL;

-- The same for a list of students.
CREATE TEMP VIEW sheet_student_row AS
SELECT *, CASE
    WHEN student IS NULL THEN 'no student'
    WHEN EXISTS (SELECT 1 FROM sheet_garbled WHERE student GLOB pattern)
      THEN 'the spreadsheet has garbled the student''s id'
    ELSE 'the student''s id ' || enroll_problem('id', student)
  END AS student_fault
FROM sheet_fields;

-- 7. What the loaders tell the registrar. An unusable row is not loaded.

CREATE TEMP TABLE sheet_problem(line INTEGER, class TEXT COLLATE NOCASE, verdict TEXT, why TEXT);

CREATE TEMP VIEW sheet_report AS
SELECT verdict || ': ' || iif(line IS NULL, '', 'row ' || line || ': ') ||
       iif(class IS NULL, '', 'class ' || class || ': ') || why
FROM sheet_problem
ORDER BY verdict IN ('blocked', 'left out'), verdict = 'unusable', verdict, line, class, rowid;

CREATE TEMP VIEW sheet_unusable(summary) AS
SELECT printf('Unusable rows: %d.', count(DISTINCT line)) FROM sheet_problem
WHERE verdict = 'unusable';

-- 8. Importing again applies what changed in the file. A loader inserts each value as the file
-- gives it and as it is stored. With what the file gave last time, which import_memory holds, that
-- decides the action: the loader writes the values in sheet_applied.

CREATE TEMP VIEW sheet_memory AS
SELECT field, item, value FROM main.import_memory WHERE list = (SELECT list FROM sheet_list);

CREATE TEMP TABLE sheet_value(
  line, what, item TEXT COLLATE NOCASE, field, given, stored,
  is_cancelled DEFAULT 0, -- by enroll_cancel(), which a capacity that was 0 anyway does not show
  by_hand DEFAULT 0,      -- with no earlier import to compare: someone is known to have set it
  action,
  PRIMARY KEY(field, item)
);

CREATE TEMP VIEW sheet_applied AS SELECT * FROM sheet_value WHERE action = 'apply';

CREATE TEMP TRIGGER sheet_value_judged AFTER INSERT ON sheet_value BEGIN
  UPDATE sheet_value SET action = CASE
      WHEN given IS stored THEN 'same'
      ELSE coalesce(
        (SELECT CASE WHEN given IS value THEN 'kept'
                     WHEN stored IS value AND NOT is_cancelled THEN 'apply'
                     ELSE 'conflict' END
         FROM sheet_memory AS last WHERE last.field = new.field AND last.item = new.item),
        iif(by_hand, 'conflict', 'apply'))
    END
  WHERE rowid = new.rowid;

  -- A conflict is not remembered, so it is reported until someone settles it.
  INSERT OR REPLACE INTO import_memory(list, field, item, value)
  SELECT list, field, item, given FROM sheet_value, sheet_list
  WHERE sheet_value.rowid = new.rowid AND action <> 'conflict';

  -- A value in brackets is a whole set of rows, too long to show.
  INSERT INTO sheet_problem
  SELECT line, iif(what = 'class', item, NULL),
    CASE WHEN action <> 'apply' THEN action WHEN field = 'capacity' THEN 'resized'
      ELSE 'changed' END,
    iif(what = 'class', '', what || ' ' || item || ': ') || printf(
      CASE WHEN given GLOB '[[]*' THEN CASE action
        WHEN 'apply' THEN 'its %s changed'
        WHEN 'kept' THEN 'its %s stayed as set by hand'
        ELSE 'its %s changed both by hand and in the file; left as set by hand' END
      ELSE CASE action
        WHEN 'apply' THEN '%s was %s, now %s'
        WHEN 'kept' THEN '%s stays %s, as set by hand; the file still says %s'
        ELSE '%s was set to %s by hand, but the file now says %s; left as set by hand' END
      END, field, coalesce(stored, 'empty'), coalesce(given, 'empty'))
  FROM sheet_value
  WHERE rowid = new.rowid AND action <> 'same' AND (action <> 'apply' OR stored IS NOT NULL);
END;
