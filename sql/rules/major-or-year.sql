-- A class with rows in this_term_audience admits only students who fit one of them. There, NULL
-- means any major or any year. A student who is not in student_major fits none.

CREATE TABLE IF NOT EXISTS student_major(
  sinh_vien TEXT COLLATE NOCASE NOT NULL,
  major     TEXT NOT NULL,
  year      INTEGER,
  PRIMARY KEY(sinh_vien, major));

CREATE TABLE IF NOT EXISTS this_term_audience(
  lop   TEXT COLLATE NOCASE NOT NULL CHECK(lop = trim(lop)),
  major TEXT,
  year  INTEGER,
  UNIQUE(lop, major, year));

CREATE VIEW IF NOT EXISTS enroll_block_audience(sinh_vien, lop, action, reason) AS
  SELECT enroll_applicant(), lop, 'add',
    (SELECT 'only for ' || group_concat(trim(printf('%s %s', major, 'year ' || year)), ' or ')
     FROM this_term_audience WHERE lop = class.lop)
  FROM this_term_audience AS class
  WHERE NOT EXISTS (
    SELECT 1 FROM student_major AS student CROSS JOIN this_term_audience AS wanted
    WHERE student.sinh_vien = enroll_applicant() AND wanted.lop = class.lop
      AND (wanted.major IS NULL
           OR enroll_parse('name', wanted.major) = enroll_parse('name', student.major))
      AND (wanted.year IS NULL OR wanted.year = student.year));

-- An audience follows a renamed class. Rows that the new code already had give way.
CREATE TRIGGER IF NOT EXISTS this_term_audience_renamed AFTER UPDATE OF lop ON enroll_class
WHEN new.lop <> old.lop COLLATE NOCASE
  AND EXISTS (SELECT 1 FROM this_term_audience WHERE lop = CAST(old.lop AS TEXT))
BEGIN
  DELETE FROM this_term_audience WHERE lop = CAST(new.lop AS TEXT);
  UPDATE this_term_audience SET lop = new.lop WHERE lop = CAST(old.lop AS TEXT);
END;
