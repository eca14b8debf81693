-- Counts the broken rules in dangky, judging by the spreadsheet itself: without the extension, the
-- recipe, or any table they made. The spreadsheet is in `raw`; :credits is the limit.

CREATE TEMP TABLE class(lop TEXT PRIMARY KEY, parent, course, credits, lab, capacity, kind);
INSERT INTO class
SELECT DISTINCT A, nullif(nullif(B, 'NULL'), ''), C, CAST(E AS REAL), I = 'TN', CAST(J AS INTEGER), K
FROM raw WHERE J GLOB '[0-9]*';

CREATE TEMP TABLE meeting AS
SELECT A AS lop, F AS day, substr(G, 1, 4) AS starts, substr(G, 6) AS ends,
       CAST(value AS INTEGER) AS first_week,
       CAST(substr(value, instr(value, '-') + 1) AS INTEGER) AS last_week
FROM raw, json_each('["' || replace(H, ',', '","') || '"]') WHERE F GLOB '[2-8]';
CREATE INDEX temp.meeting_class ON meeting(lop, day);

CREATE TEMP TABLE seat AS
SELECT sinh_vien, class.* FROM dangky JOIN class ON class.lop = dangky.lop;
CREATE INDEX temp.seat_student ON seat(sinh_vien, lop);

SELECT 'clashes', count(*) FROM seat AS one
JOIN seat AS other ON other.sinh_vien = one.sinh_vien AND other.lop > one.lop
WHERE EXISTS (
  SELECT 1 FROM meeting AS a CROSS JOIN meeting AS b
  WHERE a.lop = one.lop AND b.lop = other.lop AND b.day = a.day
    AND a.starts < b.ends AND b.starts < a.ends
    AND a.first_week <= b.last_week AND b.first_week <= a.last_week);

SELECT 'credit overruns', count(*) FROM (
  SELECT 1 FROM (SELECT DISTINCT sinh_vien, course, credits FROM seat)
  GROUP BY sinh_vien HAVING sum(credits) > :credits);

SELECT 'incomplete', count(*) FROM seat AS one
WHERE parent IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM seat WHERE sinh_vien = one.sinh_vien AND lop = one.parent)
   OR lab AND NOT EXISTS (
        SELECT 1 FROM seat WHERE sinh_vien = one.sinh_vien AND course = one.course AND kind = 'TN');

SELECT 'taken twice', count(*) FROM (
  SELECT 1 FROM seat GROUP BY sinh_vien, course, kind HAVING count(*) > 1);

SELECT 'oversold', count(*) FROM (SELECT 1 FROM seat GROUP BY lop HAVING count(*) > capacity);
