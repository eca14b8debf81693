-- Loads a timetable that sheet.sql has read: classes, sections, meetings, credits, pools and terms.
-- Lists the rows it cannot use, and blocks their classes until a later run mends them. Safe to
-- repeat: it evicts nobody, and writes in one transaction. See docs/import.md.
--
-- Steps 1 to 5 read the file, 6 to 9 compare it with the database, 10 to 15 write, and 16 reports.

.bail on

UPDATE sheet_list SET list = 'timetable';
SELECT why FROM sheet_refusal;
INSERT INTO sheet_stop SELECT why FROM sheet_refusal;
DROP VIEW IF EXISTS temp.sheet_fields;
SELECT 1 WHERE enroll_temp_view('sheet_fields', (SELECT query FROM sheet_fields_query)) IS NULL;

CREATE TABLE IF NOT EXISTS main.import_memory(
  list, field, item TEXT COLLATE NOCASE, value, PRIMARY KEY(list, field, item)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS main.import_period(period INTEGER PRIMARY KEY, starts, ends);

DROP TABLE IF EXISTS temp.sheet_row;
DROP TABLE IF EXISTS temp.sheet_period;
DROP TABLE IF EXISTS temp.sheet_week_one;
DROP TABLE IF EXISTS temp.sheet_meeting;
DROP TABLE IF EXISTS temp.sheet_other_term;
DROP TABLE IF EXISTS temp.sheet_class;
DROP TABLE IF EXISTS temp.sheet_course;
DROP TABLE IF EXISTS temp.sheet_pool;
DROP TABLE IF EXISTS temp.sheet_before;
DROP TABLE IF EXISTS temp.sheet_old_weeks;
DROP TABLE IF EXISTS temp.sheet_offered;
DROP TABLE IF EXISTS temp.sheet_origin;
DROP TABLE IF EXISTS temp.sheet_number;
DROP TABLE IF EXISTS temp.sheet_still_blocked;

-- 1. The rows. Each later step looks only at those that have no fault yet.

CREATE TEMP TABLE sheet_row(
  id INTEGER PRIMARY KEY, line INTEGER, fault,
  class TEXT COLLATE NOCASE, parent TEXT COLLATE NOCASE, course, kind, needs, credits, seats,
  cancelled, term, pool, pool_capacity, day, time, in_periods, clock, weeks, by_position,
  first_date, last_date, every, date_order, term_starts,
  course_name, kind_name, -- folded, for comparing
  starts, ends, periods   -- periods is a JSON array of [first, last]
);

INSERT INTO sheet_row
SELECT NULL, line, fault, class, parent, course, kind, needs, coalesce(class_credits, credits),
  seats, cancelled, term, pool, pool_capacity, day,
  coalesce(time, starts || '-' || ends, starts, ends, periods,
           enroll_parse('count', first_period) || '-' ||
             (enroll_parse('count', first_period) + enroll_parse('count', period_count) - 1),
           first_period || ' and a count of ' || quote(period_count)),
  coalesce(time, starts, ends) IS NULL, clock,
  coalesce(weeks_by_position, weeks), weeks_by_position IS NOT NULL,
  first_date, last_date, every, date_order, term_starts, NULL, NULL, NULL, NULL, NULL
FROM sheet_class_row ORDER BY line;
CREATE INDEX temp.sheet_row_class ON sheet_row(class);

UPDATE sheet_row SET parent = nullif(parent, class), course_name = enroll_parse('name', course),
  kind_name = enroll_parse('name', kind);

-- A column that the file lacks says what it said last time. Step 8 does so for sections and weeks.
UPDATE sheet_row SET term = (SELECT value FROM sheet_memory WHERE field = 'term' AND item = class)
WHERE 'term' IN sheet_lacking;
UPDATE sheet_row SET pool_capacity = (
  SELECT value FROM sheet_memory
  WHERE field = 'pool_capacity' AND item = enroll_parse('name', pool))
WHERE 'pool_capacity' IN sheet_lacking AND pool IS NOT NULL;

UPDATE sheet_row SET fault = CASE
    WHEN course IS NULL THEN 'no course'
    WHEN EXISTS (SELECT 1 FROM sheet_garbled WHERE course GLOB pattern)
      THEN 'the spreadsheet has garbled the course code'
    ELSE coalesce(
      'course ' || enroll_problem('id', course),
      iif(kind IS NULL, NULL, 'kind ' || enroll_problem('id', kind)),
      iif(parent IS NULL, NULL, 'parent ' || enroll_problem('id', parent)),
      iif(term IS NULL, NULL, 'term ' || enroll_problem('id', term)),
      iif(pool IS NULL, NULL, 'pool ' || enroll_problem('id', pool)),
      iif(needs IS NULL
        OR enroll_problem('enroll_section', class, course, kind, parent, needs) IS NULL,
          NULL, printf('needs %Q is not a list of kinds like BT,TN', needs)),
      iif(credits IS NULL, NULL,
        printf('credits %Q ', credits) || enroll_problem('credits', credits)),
      iif(pool_capacity IS NULL, NULL,
          printf('pool_capacity %Q ', pool_capacity) || enroll_problem('count', pool_capacity)))
  END
WHERE fault IS NULL;

-- 2. Days.

WITH undecided(word) AS (
  VALUES ('*'), ('-'), ('–'), ('--'), ('TBA'), ('TBD'), ('ARR'), ('N/A'), ('*-*'), ('TBA-TBA'))
UPDATE sheet_row SET
  day = iif(upper(day) IN undecided, '*', day), time = iif(upper(time) IN undecided, '*', time)
WHERE upper(day) IN undecided OR upper(time) IN undecided;

INSERT INTO sheet_problem
SELECT line, class, 'unscheduled',
  printf('it has only a %s, so it clashes with nothing', iif(day = '*', 'time', 'day'))
FROM sheet_row WHERE fault IS NULL AND (day = '*') <> (time = '*');

-- 2 is Monday, unless a 0 or a 1 anywhere in the column shows that it is numbered in another way.
WITH
  numbered AS (SELECT id, line, day FROM sheet_row WHERE day NOT GLOB '*[A-Za-z]*'),
  evidence AS (
    SELECT line, day FROM numbered
    WHERE enroll_parse('days', day) IS NULL AND ' ' || enroll_parse('words', day) GLOB '* [01]*'
    ORDER BY id LIMIT 1)
UPDATE sheet_row AS this SET fault = printf(
  'day %Q is ambiguous, since row %d has day %Q; write names in the whole column, or in a ' ||
  'mapping number the days from 2 (Monday) to 8 (Sunday)', this.day, evidence.line, evidence.day)
FROM evidence
WHERE fault IS NULL AND NOT cancelled AND time <> '*' AND enroll_parse('days', this.day) IS NOT NULL
  AND id IN (SELECT id FROM numbered);

UPDATE sheet_row SET day = NULL, time = NULL WHERE '*' IN (day, time) OR cancelled;

UPDATE sheet_row SET fault = CASE
    WHEN day IS NULL AND time IS NOT NULL THEN 'a time but no day'
    WHEN time IS NULL AND day IS NOT NULL THEN 'a day but no time'
    WHEN day IS NOT NULL THEN printf('day %Q ', day) || enroll_problem('days', day)
  END
WHERE fault IS NULL;

UPDATE sheet_row SET fault =
  printf('day %Q is Tuesday in English and Wednesday in Vietnamese; write Tue or Tư', day)
WHERE fault IS NULL AND day LIKE 'tu' AND EXISTS (
  SELECT 1 FROM sheet_row WHERE enroll_parse('words', day) IN ('hai', 'ba', 'nam', 'sau', 'bay'));

-- 3. Times: periods, or a start and an end.

CREATE TEMP TABLE sheet_period(period INTEGER PRIMARY KEY, starts, ends, is_sound);
INSERT INTO sheet_period
SELECT period, starts, ends, enroll_parse('time', ends) > enroll_parse('time', starts)
  AND enroll_parse('time', starts) > coalesce(max(enroll_parse('time', starts)) OVER earlier, -1)
FROM main.import_period
WINDOW earlier AS (ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING);

-- 7-9 is a list and 67890 is digits. 12 could be either, and goes with the rest of its column.
WITH
  reading AS (
    SELECT id, time, indented, enroll_parse('periods', time) AS list,
           enroll_parse('period_digits', coalesce(indented, time)) AS digits
    FROM sheet_row AS this
    LEFT JOIN sheet_cell AS cell
      ON cell.line = this.line AND +cell.value = time AND indented IS NOT NULL
    WHERE fault IS NULL AND time IS NOT NULL),
  judged AS (
    SELECT *, CASE
        WHEN digits IS NULL OR time GLOB '*[0-9]-[0-9]*' AND list IS NOT NULL THEN 'list'
        WHEN list = digits THEN 'either'
        WHEN list IS NULL OR indented IS NOT NULL
          OR json_extract(list, '$[#-1][1]') > (SELECT max(period) FROM sheet_period) THEN 'digits'
      END AS style
    FROM reading WHERE coalesce(list, digits) IS NOT NULL),
  settled AS (
    SELECT id, list, digits, coalesce(style, CASE
        WHEN max(style IS 'digits') OVER () > max(style IS 'list') OVER () THEN 'digits'
        WHEN max(style IS 'digits') OVER () < max(style IS 'list') OVER () THEN 'list' END) AS style
    FROM judged)
UPDATE sheet_row SET periods = iif(style = 'list', list, digits), fault = CASE
    WHEN NOT EXISTS (SELECT 1 FROM sheet_period)
      THEN printf('time %Q is read as period numbers; give their times in ' ||
                  'import_period(period, starts, ends)', time)
    WHEN style IS NULL
      THEN printf('time %Q could be one period or two; write it like 1-2 or 12-12', time)
  END
FROM settled WHERE settled.id = sheet_row.id;

UPDATE sheet_row SET fault = (
  SELECT printf(iif(period IS NULL, 'period %d is not in import_period',
                    'period %d has times in import_period that are unreadable or out of order'),
                bound.atom)
  FROM json_tree(periods) AS bound LEFT JOIN sheet_period ON period = bound.atom
  WHERE bound.atom IS NOT NULL AND is_sound IS NOT 1)
WHERE fault IS NULL AND periods IS NOT NULL;

UPDATE sheet_row SET (starts, ends) = (
  SELECT enroll_trim(substr(span, 1, instr(span, '-') - 1)),
    enroll_trim(substr(span, instr(span, '-') + 1))
  FROM (SELECT replace(replace(replace(replace(
          time, '–', '-'), '—', '-'), ' to ', '-'), '->', '-') AS span)
  WHERE instr(span, '-'))
WHERE fault IS NULL AND time IS NOT NULL AND periods IS NULL;

-- In 6:30-9:00pm and 11:00am-1:00, the bare time is the one that makes the shorter meeting.
UPDATE sheet_row SET
  starts = starts ||
    iif(enroll_parse('time', starts || 'pm') < enroll_parse('time', ends), 'pm', 'am')
WHERE ends GLOB '*[aApPcC]*' AND enroll_parse('time', starts || 'am') IS NOT NULL;
UPDATE sheet_row SET
  ends = ends || iif(enroll_parse('time', ends || 'am') > enroll_parse('time', starts), 'am', 'pm')
WHERE starts GLOB '*[aApPcC]*' AND enroll_parse('time', ends || 'am') IS NOT NULL;

UPDATE sheet_row SET fault = CASE
    WHEN in_periods THEN printf('periods %Q ', time) || enroll_problem('periods', time)
    WHEN starts IS NULL THEN printf('time %Q is not a range such as 0920-1145', time)
    WHEN enroll_parse('time', starts) IS NULL
      THEN printf('starts %Q ', starts) || enroll_problem('time', starts)
    WHEN enroll_parse('time', ends) IS NULL
      THEN printf('ends %Q ', ends) || enroll_problem('time', ends)
    WHEN enroll_parse('time', ends) <= enroll_parse('time', starts)
      THEN printf('ends %Q is not after starts %Q', ends, starts)
    WHEN clock = '24' OR starts GLOB '*[aApPcC]*' THEN NULL
    WHEN enroll_parse('time', starts) < 5 * 60
      THEN printf('time %Q is before 05:00; use the 24-hour clock, or write am or pm', time)
    -- 06:30 and 6h30 belong to the 24-hour clock, and no evening class ends after 22:00.
    WHEN starts GLOB '[1-9]*' AND time NOT GLOB '*[hHgG]*' AND ends NOT GLOB '0*'
      AND enroll_parse('time', ends) <= 10 * 60
      THEN printf('time %Q could be morning or evening; write am or pm, or in a mapping give ' ||
                  '24 AS clock', time)
  END
WHERE fault IS NULL AND time IS NOT NULL AND periods IS NULL;

-- 4. Weeks: by position, as a list, or from a first and a last date.

-- Unless the mapping says that weeks go by position, a cell that reads two ways is not guessed at.
-- Where it does, 34 has lost its spaces, but 17 and 3-4 can only be lists.
WITH reading AS (
  SELECT id, indented, enroll_parse('weeks', weeks) AS listed,
         enroll_parse('weeks_by_position', coalesce(indented, weeks)) AS placed
  FROM sheet_row AS this
  LEFT JOIN sheet_cell AS cell
    ON cell.line = this.line AND +cell.value = weeks AND indented IS NOT NULL
  WHERE fault IS NULL AND day IS NOT NULL AND weeks IS NOT NULL),
judged AS (
  SELECT *, max(placed IS NOT NULL AND (listed IS NULL OR indented IS NOT NULL)
                AND enroll_parse('weeks', placed) IS NOT listed) OVER () AS column_has_positions
  FROM reading)
UPDATE sheet_row SET weeks = iif(by_position, coalesce(placed, weeks), weeks), fault = CASE
    WHEN NOT by_position AND column_has_positions AND placed IS NOT NULL
      AND enroll_parse('weeks', placed) IS NOT listed
      THEN printf('weeks %Q may go by position; if so, give the column AS weeks_by_position in ' ||
                  'a mapping', coalesce(indented, weeks))
    WHEN by_position AND placed IS NULL AND (listed IS NULL OR instr('01234567890', weeks))
      THEN printf('weeks %Q ', coalesce(indented, weeks)) ||
        enroll_problem('weeks_by_position', weeks)
  END
FROM judged WHERE judged.id = sheet_row.id;

-- Two dates in the weeks cell: try each dash as the one between them.
WITH RECURSIVE cut(id, span, at) AS (
  SELECT id, replace(replace(replace(replace(
           weeks, '--', '-'), '–', '-'), ' to ', '-'), ' đến ', '-'), 0
  FROM sheet_row WHERE fault IS NULL AND day IS NOT NULL AND length(weeks) < 60
    AND enroll_parse('weeks', weeks) IS NULL
  UNION ALL
  SELECT id, span, at + instr(substr(span, at + 1), '-')
  FROM cut WHERE instr(substr(span, at + 1), '-')),
halves AS (
  SELECT id, enroll_trim(substr(span, 1, at - 1)) AS early,
    enroll_trim(substr(span, at + 1)) AS late FROM cut WHERE at > 0)
UPDATE sheet_row SET weeks = NULL, first_date = early, last_date = late FROM halves
WHERE halves.id = sheet_row.id
  AND coalesce(enroll_parse('day_first', early), enroll_parse('month_first', early)) IS NOT NULL
  AND coalesce(enroll_parse('day_first', late), enroll_parse('month_first', late)) IS NOT NULL;

-- One date like 20/12/2026 settles the order of the rest, unless another contradicts it.
WITH written(date) AS (SELECT first_date FROM sheet_row UNION SELECT last_date FROM sheet_row),
evidence AS (
  SELECT DISTINCT iif(enroll_parse('day_first', date) IS NULL, 'month_first', 'day_first') AS reader
  FROM written
  WHERE (enroll_parse('day_first', date) IS NULL) <> (enroll_parse('month_first', date) IS NULL))
UPDATE sheet_row SET date_order = CASE
    WHEN date_order IN ('day_first', 'month_first') THEN date_order
    ELSE (SELECT iif(count(*) = 1, max(reader), 'date') FROM evidence) END
WHERE coalesce(first_date, last_date) IS NOT NULL;

UPDATE sheet_row SET first_date = NULL, last_date = NULL
WHERE coalesce(first_date, last_date) IS NOT NULL
  AND (weeks IS NOT NULL OR day IS NULL OR fault IS NOT NULL);

UPDATE sheet_row SET every = CASE
    WHEN enroll_parse('words', every) IN ('every week', 'weekly', 'hang tuan') THEN 1
    WHEN enroll_parse('words', every)
      IN ('every other week', 'biweekly', 'fortnightly', 'cach tuan') THEN 2
    ELSE coalesce(nullif(enroll_parse('count', every), 0), every) END
WHERE every IS NOT NULL;

UPDATE sheet_row SET fault = CASE
    WHEN typeof(every) = 'text'
      THEN printf('every %Q is not 1 for every week or 2 for every other week', every)
    WHEN weeks IS NOT NULL AND enroll_parse('weeks', weeks) IS NULL
      THEN printf('weeks %Q ', weeks) || enroll_problem('weeks', weeks)
    WHEN coalesce(first_date, last_date) IS NULL THEN iif(
      every > 1 AND enroll_parse('weeks', weeks) & (enroll_parse('weeks', weeks) << 1),
      'it skips weeks, so it needs a first and a last date, or a list of the weeks it meets', NULL)
    WHEN first_date IS NULL OR last_date IS NULL THEN 'it has only one of a first and a last date'
    ELSE (SELECT printf('date %Q ', value) || enroll_problem(date_order, value) ||
                 iif(enroll_parse('day_first', value) IS NULL OR date_order <> 'date', '',
                     '; in a mapping, give ''day_first'' or ''month_first'' AS date_order')
          FROM json_each(json_array(first_date, last_date, term_starts))
          WHERE value IS NOT NULL AND enroll_parse(date_order, value) IS NULL)
  END
WHERE fault IS NULL AND day IS NOT NULL;

UPDATE sheet_row SET first_date = enroll_parse(date_order, first_date),
  last_date = enroll_parse(date_order, last_date),
  term_starts = enroll_parse(date_order, term_starts)
WHERE fault IS NULL AND first_date IS NOT NULL;

-- Week 1 of a term holds term_starts, or is that of earlier imports, or else holds the first date.
CREATE TEMP TABLE sheet_week_one AS
SELECT term_name, remembered, coalesce(min(term_starts), remembered) IS NULL AS is_assumed,
       date(coalesce(min(term_starts), remembered, min(first_date)), '-6 days', 'weekday 1')
         AS monday
FROM (SELECT *, (SELECT value FROM sheet_memory WHERE field = 'week 1' AND item = term_name)
                  AS remembered
      FROM (SELECT DISTINCT coalesce(enroll_parse('name', term), '') AS term_name,
                   term_starts, first_date
            FROM sheet_row WHERE fault IS NULL AND first_date IS NOT NULL))
GROUP BY term_name;

UPDATE sheet_row SET term_starts = monday, fault = CASE
    WHEN last_date < first_date
      THEN printf('its last date, %s, is before its first, %s', last_date, first_date)
    WHEN is_assumed AND EXISTS (
      SELECT 1 FROM sheet_row AS other WHERE other.weeks IS NOT NULL AND other.day IS NOT NULL)
      THEN 'other rows number their weeks, so in a mapping give a date in week 1 AS term_starts'
    WHEN first_date < monday OR last_date >= date(monday, (63 * 7) || ' days')
      THEN printf('its dates are not within the 63 weeks from %s; correct them, or in a mapping ' ||
                  'give a date in week 1 AS term_starts', monday)
  END
FROM sheet_week_one
WHERE term_name = coalesce(enroll_parse('name', term), '') AND fault IS NULL
  AND first_date IS NOT NULL;

-- 5. A meeting for each day and each run of periods of a row.

CREATE TEMP TABLE sheet_meeting AS
WITH RECURSIVE
  weekday(number, name, on_day) AS (
    SELECT key + 2, value, printf('weekday %d', (key + 1) % 7)
    FROM json_each('["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]')),
  week(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM week WHERE n < 63),
  spread AS (
    SELECT this.id, line, class, weeks, every,
      iif(enroll_parse('day', day) IS NULL, name, day) AS day,
      coalesce(early.starts, this.starts) AS starts, coalesce(late.ends, this.ends) AS ends,
      CAST(julianday(first_date, on_day) - julianday(term_starts) AS INTEGER) / 7 + 1 AS first_week,
      CAST(julianday(last_date, '+1 day', on_day) - julianday(term_starts) AS INTEGER) / 7
        AS last_week
    FROM sheet_row AS this
    CROSS JOIN weekday ON enroll_parse('days', day) >> number & 1
    LEFT JOIN json_each(periods) AS run
    LEFT JOIN sheet_period AS early ON early.period = json_extract(run.value, '$[0]')
    LEFT JOIN sheet_period AS late ON late.period = json_extract(run.value, '$[1]')
    WHERE fault IS NULL AND day IS NOT NULL)
SELECT id, line, class, day, starts, ends, first_week > last_week AS never_meets, CASE
    WHEN first_week IS NULL THEN weeks
    WHEN every > 1 OR first_week = last_week THEN (
      SELECT group_concat(n) FROM week
      WHERE n BETWEEN first_week AND last_week AND (n - first_week) % coalesce(every, 1) = 0)
    ELSE first_week || '-' || last_week
  END AS weeks,
  json_array(enroll_parse('day', day), enroll_parse('time', starts), enroll_parse('time', ends))
    AS slot,
  NULL AS week_mask, -- set in step 8, where the weeks are not the file's
  NULL AS meaning
FROM spread;

DELETE FROM sheet_meeting WHERE never_meets;
UPDATE sheet_row SET fault = printf('day %Q does not fall between its dates', day)
WHERE fault IS NULL AND day IS NOT NULL AND id NOT IN (SELECT id FROM sheet_meeting);

-- 6. Take the write lock, and set aside the rows whose code is that of another term's class.

-- A savepoint, so that BEGIN and ROLLBACK around the script make a dry run.
SAVEPOINT import;
DELETE FROM main.import_memory WHERE 0;  -- takes the write lock
SELECT 1 WHERE enroll_init() IS NULL;

-- Deleting a class deleted its rules, which the file may now give again.
DELETE FROM main.import_memory
WHERE list = 'timetable' AND field IN ('section', 'meetings', 'term', 'pool', 'class credits')
  AND NOT EXISTS (SELECT 1 FROM main.enroll_section WHERE lop = item);

-- A class with no term may be given one while it has no students. The term that the file gave last
-- time is no other term, though someone has changed it by hand.
CREATE TEMP TABLE sheet_other_term AS
SELECT id, line, class, old.term AS stored
FROM sheet_row AS this LEFT JOIN main.enroll_term AS old ON old.lop = class
WHERE 'term' NOT IN sheet_lacking
  AND enroll_parse('name', this.term) IS NOT enroll_parse('name', old.term)
  AND NOT EXISTS (SELECT 1 FROM sheet_memory WHERE field = 'term' AND item = class
                    AND enroll_parse('name', value) IS enroll_parse('name', this.term))
  AND CASE
    WHEN this.term IS NULL THEN this.fault IS NULL AND NOT EXISTS (
      SELECT 1 FROM sheet_row AS other WHERE other.class = this.class AND other.term IS NOT NULL)
    WHEN old.term IS NULL THEN (SELECT enrolled + held + waiting FROM seats WHERE lop = class) > 0
    ELSE 1 END;

INSERT INTO sheet_problem
SELECT min(line), class, 'conflict', printf(
  'this code belongs to a class %s, which is left as it is; put the term in the code, or if ' ||
  'it is the same class, set its term in enroll_term',
  coalesce('of term ' || stored, 'with students and no term'))
FROM sheet_other_term GROUP BY class COLLATE NOCASE;

DELETE FROM sheet_row WHERE id IN (SELECT id FROM sheet_other_term);
DELETE FROM sheet_meeting WHERE id IN (SELECT id FROM sheet_other_term);
UPDATE sheet_row SET fault = printf('its parent, %s, is a class of another term', parent)
WHERE fault IS NULL AND parent IN (SELECT class FROM sheet_other_term)
  AND parent NOT IN (SELECT class FROM sheet_row WHERE class IS NOT NULL);

-- 7. Each class, course and pool is described by its first usable row; the others must agree.

CREATE TEMP TABLE sheet_class(
  class TEXT COLLATE NOCASE PRIMARY KEY, line, course, course_name, kind, kind_name,
  parent TEXT COLLATE NOCASE, needs, seats, cancelled, term, pool, pool_capacity, credits);
INSERT INTO sheet_class
SELECT class, min(line), course, course_name, kind, kind_name, parent, needs, seats, cancelled,
       term, pool, enroll_parse('count', pool_capacity), NULL
FROM sheet_row WHERE fault IS NULL GROUP BY class;
UPDATE sheet_class SET credits = (
  SELECT enroll_parse('credits', credits) FROM sheet_row AS this
  WHERE this.class = sheet_class.class AND fault IS NULL AND credits IS NOT NULL ORDER BY id);

-- A class of 0 credits, such as a lab, leaves the course's worth to the others.
CREATE TEMP TABLE sheet_course(course_name PRIMARY KEY, line, credits);
INSERT INTO sheet_course
SELECT course_name, min(line), credits FROM sheet_class
WHERE credits > 0 AND 'class_credits' NOT IN (SELECT name FROM sheet_given) GROUP BY course_name;

-- A pool with no capacity of its own has that of its largest class.
CREATE TEMP TABLE sheet_pool(pool_name PRIMARY KEY, pool, line, capacity);
INSERT INTO sheet_pool
SELECT enroll_parse('name', pool), pool, min(line), pool_capacity FROM sheet_class
WHERE pool IS NOT NULL AND pool_capacity IS NOT NULL GROUP BY 1;
INSERT OR IGNORE INTO sheet_pool
SELECT enroll_parse('name', pool), min(pool), min(line), max(seats) FROM sheet_class
WHERE pool IS NOT NULL GROUP BY 1;

UPDATE sheet_row AS this SET fault = (
  SELECT CASE
    WHEN this.course_name <> first.course_name THEN 'its course differs from row ' || first.line
    WHEN this.kind_name IS NOT first.kind_name THEN 'its kind differs from row ' || first.line
    WHEN this.parent IS NOT first.parent THEN 'its parent differs from row ' || first.line
    WHEN enroll_parse('name', this.needs) IS NOT enroll_parse('name', first.needs)
      THEN 'the kinds it needs differ from row ' || first.line
    WHEN this.cancelled <> first.cancelled THEN 'its status differs from row ' || first.line
    WHEN this.seats <> first.seats THEN 'its capacity differs from row ' || first.line
    WHEN enroll_parse('name', this.term) IS NOT enroll_parse('name', first.term)
      THEN 'its term differs from row ' || first.line || '; put the term in the code'
    WHEN enroll_parse('name', this.pool) IS NOT pool.pool_name
      THEN 'its pool differs from row ' || first.line
    WHEN enroll_parse('count', this.pool_capacity) <> pool.capacity
      THEN 'its pool''s capacity differs from row ' || pool.line
    WHEN enroll_parse('credits', this.credits) <> first.credits
      THEN 'its credits differ from row ' || first.line
    WHEN first.credits > 0 AND first.credits <> course.credits THEN printf(
      'its credits differ from row %d; if each class has its own, give them AS class_credits ' ||
      'in a mapping', course.line)
    END
  FROM sheet_class AS first
  LEFT JOIN sheet_course AS course USING (course_name)
  LEFT JOIN sheet_pool AS pool ON pool.pool_name = enroll_parse('name', first.pool)
  WHERE first.class = this.class)
WHERE fault IS NULL;

-- 8. What each class had before, which fills in the columns that the file lacks.

-- Its section and meetings as they are stored, and as the last file gave them. Meetings are
-- compared by what they mean and not by how they are spelt: [day, starts, ends, weeks], as numbers.
CREATE TEMP TABLE sheet_before(
  class TEXT COLLATE NOCASE PRIMARY KEY, section, meetings, last_section, last_meetings);
INSERT INTO sheet_before
SELECT class,
  (SELECT json_array(course, kind, CAST(parent AS TEXT), needs) FROM main.enroll_section
   WHERE lop = class),
  (SELECT iif(count(*) OR EXISTS (SELECT 1 FROM main.enroll_class WHERE lop = class),
              printf('[%s]', group_concat(meaning)), NULL) FROM (
     SELECT DISTINCT json_array(enroll_parse('day', day), enroll_parse('time', starts),
                                enroll_parse('time', ends), enroll_parse('weeks', weeks)) AS meaning
     FROM main.enroll_meeting WHERE lop = class ORDER BY 1)),
  (SELECT value FROM sheet_memory WHERE field = 'section' AND item = class),
  (SELECT value FROM sheet_memory WHERE field = 'meetings' AND item = class)
FROM sheet_class;

-- Filled in from the last file, so that a change by hand is still seen to be one.
UPDATE sheet_class AS this SET
  kind = iif('kind' IN sheet_lacking, json_extract(old, '$[1]'), kind),
  kind_name = enroll_parse('name', iif('kind' IN sheet_lacking, json_extract(old, '$[1]'), kind)),
  parent = iif('parent' IN sheet_lacking, json_extract(old, '$[2]'), parent),
  needs = iif('needs' IN sheet_lacking, json_extract(old, '$[3]'), needs)
FROM (SELECT class, coalesce(last_section, section) AS old FROM sheet_before) AS earlier
WHERE earlier.class = this.class AND old IS NOT NULL;

CREATE TEMP TABLE sheet_old_weeks(class TEXT COLLATE NOCASE, slot, week_mask);
INSERT INTO sheet_old_weeks
SELECT class, json_remove(value, '$[3]'), json_extract(value, '$[3]')
FROM sheet_before, json_each(coalesce(last_meetings, meetings))
WHERE 'weeks' IN sheet_lacking OR EXISTS (SELECT 1 FROM sheet_week_one);
CREATE INDEX temp.sheet_old_weeks_class ON sheet_old_weeks(class, slot);

-- A mask of several weeks, no two of them in a row, is that of a meeting that skips weeks.
UPDATE sheet_row AS this SET fault = (
  SELECT 'it skipped weeks, which its dates do not show; give the field every'
  FROM sheet_old_weeks AS old WHERE old.class = this.class
    AND week_mask & (week_mask - 1) AND NOT week_mask & (week_mask << 1))
WHERE fault IS NULL AND first_date IS NOT NULL AND 'every' IN sheet_lacking;

UPDATE sheet_row SET fault =
  'it is a new time for a class whose meetings differ in weeks; give the weeks'
WHERE fault IS NULL AND 'weeks' IN sheet_lacking AND id IN (
  SELECT id FROM sheet_meeting AS new
  WHERE (SELECT count(DISTINCT week_mask) > 1 AND NOT max(old.slot = new.slot)
         FROM sheet_old_weeks AS old WHERE old.class = new.class));

-- With no weeks, a meeting has those that it had at that time, or else those of its whole class.
INSERT INTO sheet_meeting(id, line, class, day, starts, ends, weeks, slot, week_mask)
SELECT DISTINCT id, line, new.class, day, starts, ends,
  (SELECT weeks FROM main.enroll_meeting
   WHERE lop = old.class AND enroll_parse('weeks', weeks) = old.week_mask),
  new.slot, old.week_mask
FROM sheet_meeting AS new CROSS JOIN sheet_old_weeks AS old ON old.class = new.class
WHERE 'weeks' IN sheet_lacking AND (old.slot = new.slot OR NOT EXISTS (
  SELECT 1 FROM sheet_old_weeks AS same WHERE same.class = new.class AND same.slot = new.slot));
DELETE FROM sheet_meeting WHERE 'weeks' IN sheet_lacking AND week_mask IS NULL
  AND class COLLATE NOCASE IN (SELECT class FROM sheet_old_weeks);

-- 9. Which classes are loaded, and which are absent, deleted, blocked or left out.

-- The classes that the term will have: this file's, and those loaded before.
CREATE TEMP TABLE sheet_offered AS
SELECT class, line, course, course_name, kind, kind_name FROM sheet_class
UNION ALL
SELECT CAST(lop AS TEXT), 0, course, enroll_parse('name', course), kind, enroll_parse('name', kind)
FROM main.enroll_section
WHERE NOT EXISTS (SELECT 1 FROM sheet_class WHERE class = CAST(lop AS TEXT));
CREATE INDEX temp.sheet_offered_course ON sheet_offered(course_name, kind_name);

-- With LT. beside LT, a student could take two lectures of one course.
WITH spelling AS (
  SELECT course_name, kind_name, first_value(kind) OVER (
    PARTITION BY course_name, enroll_parse('words', kind)
    ORDER BY count(*) DESC, min(line)) AS usual
  FROM sheet_offered WHERE kind IS NOT NULL GROUP BY course_name, kind_name)
UPDATE sheet_row SET fault =
  printf('kind %Q looks like %Q, which its course also has; spell them alike', kind, usual)
FROM spelling
WHERE fault IS NULL AND spelling.kind_name <> enroll_parse('name', usual)
  AND sheet_row.course_name = spelling.course_name AND sheet_row.kind_name = spelling.kind_name;

INSERT INTO sheet_problem
SELECT DISTINCT line, class, 'unusable', fault FROM sheet_row WHERE fault IS NOT NULL;

-- Merged cells leave a class's later meetings without a code.
INSERT INTO sheet_problem
SELECT line, (SELECT class FROM sheet_row WHERE id = above), 'unusable',
  'this meeting may belong to it'
FROM (SELECT line, class, time, max(iif(class IS NULL, NULL, id)) OVER (ORDER BY id) AS above
      FROM sheet_row)
WHERE class IS NULL AND time IS NOT NULL AND above IS NOT NULL;

-- A term may come in several sheets. This file is the sheet that its classes came in before.
CREATE TEMP TABLE sheet_origin(class TEXT COLLATE NOCASE PRIMARY KEY, sheet);
INSERT INTO sheet_origin
SELECT item, value FROM sheet_memory WHERE field = 'sheet';
CREATE TEMP TABLE sheet_number AS
SELECT coalesce(min(iif(class IN (SELECT class FROM sheet_row), sheet, NULL)), max(sheet) + 1, 1)
FROM sheet_origin;

INSERT INTO sheet_problem
SELECT NULL, lop, 'absent', 'not in the file, so left as it is' FROM main.enroll_class
WHERE NOT EXISTS (SELECT 1 FROM sheet_row WHERE class = CAST(lop AS TEXT))
  AND CAST(lop AS TEXT) COLLATE NOCASE NOT IN (SELECT class FROM sheet_other_term)
  AND NOT EXISTS (
    SELECT 1 FROM sheet_origin WHERE class = CAST(lop AS TEXT) AND sheet NOT IN sheet_number);

-- A class that was deleted stays deleted while the file lists it, and is then forgotten.
DELETE FROM main.import_memory
WHERE list = 'timetable' AND field IN ('capacity', 'sheet', 'cancelled') AND item IN (
  SELECT class FROM sheet_origin
  WHERE sheet IN sheet_number AND class NOT IN (SELECT class FROM sheet_row WHERE class IS NOT NULL)
    AND NOT EXISTS (SELECT 1 FROM main.enroll_class WHERE lop = class));

INSERT INTO sheet_problem
SELECT line, class, 'kept',
  'it was deleted by hand; to bring it back, insert it into seats and import again'
FROM sheet_class JOIN sheet_memory ON field = 'capacity' AND item = class
WHERE NOT EXISTS (SELECT 1 FROM main.enroll_class WHERE lop = class);

-- A class that is already loaded keeps its rules until all its new rows are usable.
DELETE FROM sheet_class
WHERE class IN (SELECT class FROM sheet_problem WHERE verdict = 'kept')
   OR class IN (SELECT class FROM sheet_problem WHERE verdict = 'unusable') AND (
        EXISTS (SELECT 1 FROM main.enroll_class WHERE lop = class)
        OR NOT EXISTS (
          SELECT 1 FROM sheet_row AS this WHERE this.class = sheet_class.class AND fault IS NULL));

INSERT INTO sheet_problem
SELECT NULL, class, 'blocked', 'takes no new students until its rows are corrected'
FROM sheet_problem WHERE verdict = 'unusable'
  AND (class IN (SELECT class FROM sheet_class)
       OR EXISTS (SELECT 1 FROM main.enroll_class WHERE lop = class))
GROUP BY class;

INSERT INTO sheet_problem
SELECT NULL, class, 'left out', 'has no usable row, so was not created' FROM sheet_row
WHERE course IS NOT NULL AND class IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM main.enroll_class WHERE lop = class)
GROUP BY class HAVING count(fault) = count(*);

INSERT INTO sheet_problem
SELECT NULL, NULL, 'new', printf('classes %d', n)
FROM (SELECT count(*) AS n FROM sheet_class
      WHERE NOT EXISTS (SELECT 1 FROM main.enroll_class WHERE lop = class))
WHERE n > 0 AND EXISTS (SELECT 1 FROM sheet_origin);

-- 10. Blocks, and what the next import needs to know of this one.

-- A file cannot mend a fault if it lacks a field of the file that had the fault.
CREATE TEMP TABLE sheet_still_blocked(class TEXT COLLATE NOCASE PRIMARY KEY, lacking);
INSERT INTO sheet_still_blocked
SELECT item, group_concat(name.value, ', ') FROM sheet_memory AS last, json_each(last.value) AS name
WHERE field = 'fields at fault' AND name.value IN sheet_lacking
  AND item IN (SELECT class FROM sheet_row)
  AND item IN (
    SELECT CAST(lop AS TEXT) FROM main.enroll_block WHERE reason GLOB 'timetable fault: *')
GROUP BY item;
DELETE FROM sheet_problem
WHERE verdict = 'blocked' AND class IN (SELECT class FROM sheet_still_blocked);

-- Release 0.1.0 stopped a class with a reserve.
DELETE FROM main.enroll_reserve
WHERE cohort = 'timetable fault' AND lop IN (SELECT class FROM sheet_row);
DELETE FROM main.enroll_block
WHERE sinh_vien IS NULL AND lop IN (SELECT class FROM sheet_row) AND (
  reason = 'cancelled in the timetable'
  OR reason GLOB 'timetable fault: *' AND lop NOT IN (SELECT class FROM sheet_still_blocked));

INSERT INTO main.enroll_block(lop, reason)
SELECT class, printf('timetable fault: row %d: %!.200s', min(line), why) FROM sheet_problem
WHERE verdict = 'unusable' AND class IN (SELECT class FROM sheet_problem WHERE verdict = 'blocked')
GROUP BY class;
INSERT INTO main.enroll_block(lop, reason)
SELECT class, 'cancelled in the timetable' FROM sheet_class WHERE cancelled;

INSERT OR REPLACE INTO main.import_memory
SELECT 'timetable', 'sheet', class, (SELECT * FROM sheet_number) FROM sheet_class
UNION ALL
SELECT 'timetable', 'cancelled', class, cancelled FROM sheet_class
WHERE 'status' NOT IN sheet_lacking
UNION ALL
SELECT 'timetable', 'class credits', class, credits FROM sheet_class WHERE credits IS NOT NULL
UNION ALL
SELECT 'timetable', 'pool_capacity', enroll_parse('name', pool), max(pool_capacity) FROM sheet_class
WHERE pool IS NOT NULL GROUP BY 3
UNION ALL
SELECT 'timetable', 'fields at fault', class, (
  SELECT json_group_array(name) FROM sheet_field NATURAL JOIN sheet_list
  WHERE need = 'expected' AND name NOT IN sheet_lacking)
FROM sheet_problem WHERE verdict = 'blocked'
UNION ALL
SELECT 'timetable', 'week 1', term_name, monday FROM sheet_week_one
WHERE term_name IN (SELECT coalesce(enroll_parse('name', term), '') FROM sheet_row
                    WHERE fault IS NULL AND first_date IS NOT NULL);

INSERT INTO sheet_problem
SELECT NULL, class, 'blocked',
  'takes no new students until its rows are corrected in a file that has ' || lacking
FROM sheet_still_blocked;

-- 11. Sections.

INSERT INTO sheet_value(line, what, item, field, given, stored)
SELECT line, 'class', class, 'section', json_array(course, kind, parent, needs), section
FROM sheet_class JOIN sheet_before USING (class);

DELETE FROM main.enroll_section
WHERE lop IN (SELECT item FROM sheet_applied WHERE field = 'section');
INSERT INTO main.enroll_section(lop, course, kind, parent, needs)
SELECT class, course, kind, parent, needs FROM sheet_class
WHERE class IN (SELECT item FROM sheet_applied WHERE field = 'section');

-- 12. Meetings.

DELETE FROM sheet_meeting WHERE id IN (SELECT id FROM sheet_row WHERE fault IS NOT NULL);
UPDATE sheet_meeting
SET meaning = json_insert(slot, '$[#]', coalesce(week_mask, enroll_parse('weeks', weeks)));
CREATE INDEX temp.sheet_meeting_class ON sheet_meeting(class COLLATE NOCASE, meaning, id);

INSERT INTO sheet_problem
SELECT DISTINCT line, class, 'repeated', 'the same meeting as row ' || first_line
FROM (SELECT line, class, min(line) OVER (PARTITION BY class COLLATE NOCASE, meaning) AS first_line
      FROM sheet_meeting)
WHERE line <> first_line;

INSERT INTO sheet_value(line, what, item, field, given, stored)
SELECT line, 'class', class, 'meetings',
  (SELECT printf('[%s]', group_concat(meaning)) FROM (
     SELECT DISTINCT meaning FROM sheet_meeting AS new WHERE this.class = new.class ORDER BY 1)),
  meetings
FROM sheet_class AS this JOIN sheet_before USING (class)
WHERE NOT cancelled AND 'day' NOT IN sheet_lacking;

DELETE FROM main.enroll_meeting
WHERE lop IN (SELECT item FROM sheet_applied WHERE field = 'meetings');
INSERT INTO main.enroll_meeting(lop, day, starts, ends, weeks)
SELECT class, day, starts, ends, weeks FROM (
  SELECT *, min(rowid) AS place FROM sheet_meeting GROUP BY class COLLATE NOCASE, meaning)
WHERE class COLLATE NOCASE IN (SELECT item FROM sheet_applied WHERE field = 'meetings')
ORDER BY place;

-- 13. Credits. With class_credits a course is worth one class of each kind, from whichever sheet.

WITH
  kind_worth AS (
    SELECT course_name, max(value) AS most
    FROM sheet_offered JOIN sheet_memory ON field = 'class credits' AND item = class
    GROUP BY course_name, kind_name),
  worth AS (
    SELECT course_name, sum(most) AS added, max(most) AS most FROM kind_worth GROUP BY course_name),
  stored AS (
    SELECT enroll_parse('name', course) AS course_name,
      max(enroll_parse('credits', credits)) AS credits
    FROM main.enroll_course GROUP BY 1)
INSERT INTO sheet_value(line, what, item, field, given, stored)
SELECT min(this.line), 'course', this.course, 'credits',
  iif('class_credits' IN (SELECT name FROM sheet_given), added, coalesce(course.credits, most)),
  stored.credits
FROM sheet_class AS this JOIN worth USING (course_name)
LEFT JOIN sheet_course AS course USING (course_name) LEFT JOIN stored USING (course_name)
WHERE this.credits IS NOT NULL GROUP BY this.course_name;

DELETE FROM main.enroll_course WHERE enroll_parse('name', course) IN (
  SELECT enroll_parse('name', item) FROM sheet_applied WHERE field = 'credits');
INSERT INTO main.enroll_course(course, credits)
SELECT item, given FROM sheet_applied WHERE field = 'credits';

-- 14. Terms and pools.

INSERT INTO sheet_value(line, what, item, field, given, stored)
SELECT line, 'class', class, 'term', term, (SELECT term FROM main.enroll_term WHERE lop = class)
FROM sheet_class WHERE 'term' NOT IN sheet_lacking
UNION ALL
SELECT line, 'class', class, 'pool', pool, (SELECT pool FROM main.enroll_pooled WHERE lop = class)
FROM sheet_class WHERE 'pool' NOT IN sheet_lacking
UNION ALL
SELECT line, 'pool', pool, 'shared capacity', sheet_pool.capacity, stored.capacity
FROM sheet_pool LEFT JOIN (
  SELECT enroll_parse('name', pool) AS pool_name, max(capacity) AS capacity
  FROM main.enroll_pool GROUP BY 1
) AS stored USING (pool_name)
WHERE pool_name IN (SELECT enroll_parse('name', pool) FROM sheet_class);

DELETE FROM main.enroll_term WHERE lop IN (SELECT item FROM sheet_applied WHERE field = 'term');
INSERT INTO main.enroll_term(lop, term)
SELECT item, given FROM sheet_applied WHERE field = 'term' AND given IS NOT NULL;

DELETE FROM main.enroll_pool WHERE enroll_parse('name', pool) IN (
  SELECT enroll_parse('name', item) FROM sheet_applied WHERE field = 'shared capacity');
INSERT INTO main.enroll_pool(pool, capacity)
SELECT item, given FROM sheet_applied WHERE field = 'shared capacity';

DELETE FROM main.enroll_pooled WHERE lop IN (SELECT item FROM sheet_applied WHERE field = 'pool');
INSERT INTO main.enroll_pooled(lop, pool)
SELECT item, given FROM sheet_applied WHERE field = 'pool' AND given IS NOT NULL;

-- A pool goes with its last class.
DELETE FROM main.enroll_pool
WHERE pool IN (SELECT stored FROM sheet_applied WHERE field = 'pool')
  AND enroll_parse('name', pool) NOT IN (SELECT enroll_parse('name', pool) FROM main.enroll_pooled);
DELETE FROM main.import_memory
WHERE list = 'timetable' AND field IN ('shared capacity', 'pool_capacity')
  AND enroll_parse('name', item) NOT IN (SELECT enroll_parse('name', pool) FROM main.enroll_pooled);

-- 15. Capacities come last, so that the waiters they promote are judged by the new rules.

-- The log tells of a class that was resized or cancelled before any import was remembered.
INSERT INTO sheet_value(line, what, item, field, given, stored, is_cancelled, by_hand)
SELECT line, 'class', class, 'capacity', seats, stored,
  EXISTS (SELECT 1 FROM main.enroll_class AS old WHERE lop = class AND old.cancelled),
  NOT cancelled AND stored <> seats AND (stored = 0 OR class IN (
    SELECT lop FROM main.enroll_log WHERE event = 'capacity' GROUP BY lop HAVING count(*) > 1))
FROM (SELECT *, (SELECT capacity FROM seats WHERE lop = class) AS stored
      FROM sheet_class LIMIT -1 OFFSET 0);

INSERT OR REPLACE INTO seats(lop, capacity)
SELECT item, given FROM sheet_applied WHERE field = 'capacity';

SELECT 1 WHERE enroll_sweep() IS NULL;

RELEASE import;

-- 16. Report.

-- These rows were loaded as written, but may not be what was meant.
INSERT INTO sheet_problem
SELECT line, class, 'cancelled', 'takes nobody' || iif(enrolled + held + waiting = 0, '',
  printf('; its students stay until you run enroll_cancel(%Q)', class))
FROM sheet_class CROSS JOIN seats ON lop = class WHERE cancelled;

INSERT INTO sheet_problem
SELECT line, class, 'no parent', 'cannot be taken: class ' || parent || ' does not exist'
FROM sheet_class
WHERE parent IS NOT NULL AND NOT EXISTS (SELECT 1 FROM main.enroll_class WHERE lop = parent);

DELETE FROM sheet_offered WHERE NOT EXISTS (SELECT 1 FROM main.enroll_class WHERE lop = class);

WITH RECURSIVE needed(line, class, course, course_name, kind, rest) AS (
  SELECT line, class, course, course_name, NULL, needs || ','
  FROM sheet_class WHERE needs IS NOT NULL AND NOT cancelled
  UNION ALL
  SELECT line, class, course, course_name, enroll_trim(substr(rest, 1, instr(rest, ',') - 1)),
         substr(rest, instr(rest, ',') + 1)
  FROM needed WHERE rest <> '')
INSERT INTO sheet_problem
SELECT line, class, 'not offered',
  printf('cannot be taken: course %s has no %s class', course, kind)
FROM needed WHERE kind IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM sheet_offered AS offered
  WHERE offered.course_name = needed.course_name
    AND offered.kind_name = enroll_parse('name', needed.kind));

INSERT INTO sheet_problem
SELECT line, NULL, 'lookalike', printf('courses %Q and %Q count as two courses', course, usual)
FROM (SELECT min(line) AS line, course, first_value(course) OVER (
        PARTITION BY replace(enroll_parse('words', course), ' ', '') ORDER BY min(line)) AS usual
      FROM sheet_offered GROUP BY course_name)
WHERE line > 0 AND course <> usual;

INSERT INTO sheet_problem
SELECT min(line), NULL, 'no credits',
  'course ' || course || ' counts for nothing in the credit limit'
FROM sheet_class
WHERE course_name NOT IN (SELECT enroll_parse('name', course) FROM main.enroll_course)
  AND EXISTS (SELECT 1 FROM main.enroll_course)
GROUP BY course_name;

INSERT INTO sheet_problem
SELECT min(line), NULL, 'uneven credits',
  printf('course %s has classes of one kind worth %s and %s; the larger counts',
         course, least, most)
FROM (SELECT course_name, course, line,
             min(credits) OVER kind AS least, max(credits) OVER kind AS most
      FROM sheet_class WINDOW kind AS (PARTITION BY course_name, kind_name))
WHERE least < most AND 'class_credits' IN (SELECT name FROM sheet_given) GROUP BY course_name;

INSERT INTO sheet_problem
SELECT NULL, NULL, 'no term',
  printf('classes %d; they clash only with each other, not with those that have a term', n)
FROM (SELECT count(*) AS n FROM main.enroll_class AS class
      WHERE NOT EXISTS (SELECT 1 FROM main.enroll_term WHERE lop = class.lop))
WHERE n > 0 AND EXISTS (SELECT 1 FROM main.enroll_term);

INSERT INTO sheet_problem
SELECT NULL, NULL, 'week 1', 'begins on ' || monday ||
  iif(is_assumed, '',
    printf(', no longer on %s; import the term''s other sheets again', remembered))
FROM sheet_week_one JOIN sheet_memory ON field = 'week 1' AND item = term_name
WHERE value = monday AND (is_assumed OR monday <> remembered);

SELECT * FROM sheet_report;

SELECT printf('Read: rows %d, unscheduled %d, unusable %d.',
  count(*) + (SELECT count(DISTINCT line) FROM sheet_other_term),
  total(is_unscheduled), total(is_unusable))
FROM (SELECT count(fault) > 0 AS is_unusable,
             count(fault) + count(day) = 0 AND NOT cancelled AND NOT ('day' IN sheet_lacking
               AND EXISTS (SELECT 1 FROM main.enroll_meeting WHERE lop = class)) AS is_unscheduled
      FROM sheet_row GROUP BY line);

SELECT printf('Loaded: classes %d, courses %d, seats %d.', count(*), count(DISTINCT course_name),
  total(seats))
FROM sheet_class;

SELECT 'Some students'' seats break the rules as they now stand. SELECT enroll_check() lists them.'
FROM (SELECT char(10) || enroll_check() AS findings LIMIT 1)
WHERE EXISTS (
  SELECT 1 FROM json_each('["same_course", "incomplete", "time_clash", "credit_limit"]')
  WHERE instr(findings, char(10) || value));

INSERT INTO sheet_stop SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sheet_class);
