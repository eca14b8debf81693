-- Makes a term from class_file, which has a row for each class, and a list of wishes for each
-- student of request_file.

INSERT INTO seats(lop, capacity) SELECT class, capacity FROM class_file;
INSERT INTO enroll_section SELECT class, course, kind, nullif(parent, ''), NULL FROM class_file;
INSERT INTO enroll_pattern SELECT DISTINCT course, pattern FROM class_file;
INSERT INTO enroll_meeting
  SELECT class, day.value, starts, ends, weeks
  FROM class_file, json_each('["' || replace(days, ' ', '","') || '"]') AS day
  WHERE days <> '';

CREATE TABLE wish_list AS
  SELECT student, json_group_array(course) AS wishes
  FROM (SELECT rowid AS line, * FROM request_file ORDER BY student, rowid)
  GROUP BY student ORDER BY min(line);
