-- Checks seats against the files that they were planned from, without the extension. It reads
-- dangky, class_file (one row for each class) and request_file, and makes the tables met and fault.

CREATE TEMP TABLE seat AS
  SELECT sinh_vien AS student, class_file.* FROM dangky JOIN class_file ON class = lop;
CREATE INDEX temp.seat_student ON seat(student, course);

-- One class of each kind of one pattern.
CREATE TEMP TABLE met AS
  SELECT student, course FROM seat GROUP BY student, course
  HAVING count(DISTINCT pattern) = 1 AND count(DISTINCT kind) = count(*)
     AND count(*) = length(pattern) - length(replace(pattern, ',', '')) + 1;

CREATE TEMP TABLE fault AS
  SELECT 'unknown class' AS what, lop AS one, NULL AS other
  FROM dangky WHERE lop NOT IN (SELECT class FROM class_file)
  UNION ALL
  SELECT 'over capacity', class, NULL FROM seat GROUP BY class HAVING count(*) > capacity + 0
  UNION ALL
  SELECT 'not a pattern', * FROM (SELECT student, course FROM seat EXCEPT SELECT * FROM met)
  UNION ALL
  SELECT 'not asked for', * FROM (SELECT * FROM met EXCEPT SELECT student, course FROM request_file)
  UNION ALL
  SELECT 'no parent', student, class FROM seat WHERE parent <> '' AND NOT EXISTS (
    SELECT 1 FROM seat AS other WHERE other.student = seat.student AND other.class = seat.parent)
  UNION ALL
  SELECT 'clash', a.class, b.class FROM seat AS a JOIN seat AS b USING (student)
  WHERE a.class < b.class AND a.starts < b.ends AND b.starts < a.ends
    AND EXISTS (SELECT 1 FROM json_each('["' || replace(a.days, ' ', '","') || '"]')
                WHERE value <> '' AND instr(b.days, value))
    AND EXISTS (SELECT 1 FROM json_each('[' || a.weeks || ']')
                WHERE instr(',' || b.weeks || ',', ',' || value || ','));
