-- A course needs at least so many points in another. The best attempt counts, and no grade is too
-- low a grade. repeat-limit.sql reads the same table of grades.

CREATE TABLE IF NOT EXISTS grade(
  sinh_vien TEXT COLLATE NOCASE NOT NULL CHECK(sinh_vien = trim(sinh_vien)),
  course    TEXT COLLATE NOCASE NOT NULL,
  term      TEXT COLLATE NOCASE NOT NULL,
  points    NUMERIC CHECK(typeof(points) IN ('integer', 'real', 'null')),
  PRIMARY KEY(sinh_vien, course, term));

CREATE TABLE IF NOT EXISTS minimum_grade(
  course TEXT COLLATE NOCASE NOT NULL CHECK(course = trim(course)),
  needs  TEXT COLLATE NOCASE NOT NULL,
  points NUMERIC NOT NULL CHECK(typeof(points) IN ('integer', 'real')),
  PRIMARY KEY(course, needs));

-- The index ignores the case of A to Z only, so other names are stored as they are compared.
CREATE TRIGGER IF NOT EXISTS minimum_grade_inserted AFTER INSERT ON minimum_grade BEGIN
  UPDATE minimum_grade SET course = enroll_parse('name', course)
  WHERE rowid = new.rowid AND course <> enroll_parse('name', course);
END;
CREATE TRIGGER IF NOT EXISTS minimum_grade_updated AFTER UPDATE OF course ON minimum_grade BEGIN
  UPDATE minimum_grade SET course = enroll_parse('name', course)
  WHERE rowid = new.rowid AND course <> enroll_parse('name', course);
END;

CREATE VIEW IF NOT EXISTS enroll_block_grade(sinh_vien, lop, action, reason) AS
  SELECT enroll_applicant(), class.lop, 'add', 'needs ' || rule.points || ' in ' || rule.needs
  FROM enroll_section AS class
  CROSS JOIN minimum_grade AS rule ON rule.course = enroll_parse('name', class.course)
  WHERE NOT EXISTS (
    SELECT 1 FROM grade WHERE sinh_vien = enroll_applicant() AND points >= rule.points
      AND enroll_parse('name', course) = enroll_parse('name', rule.needs));
