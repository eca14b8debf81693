-- Of the courses in one family, a student may take only one. A seat in another, in any term, or a
-- pass in enroll_record stops them. enroll_roster makes that hold within one cart, and allows a swap.

CREATE TABLE IF NOT EXISTS exclusive_course(
  family TEXT COLLATE NOCASE NOT NULL CHECK(family = trim(family)),
  course TEXT COLLATE NOCASE NOT NULL CHECK(course = trim(course)),
  PRIMARY KEY(course, family),
  UNIQUE(family, course));

-- The index ignores the case of A to Z only, so other names are stored as they are compared.
CREATE TRIGGER IF NOT EXISTS exclusive_course_inserted AFTER INSERT ON exclusive_course BEGIN
  UPDATE exclusive_course SET course = enroll_parse('name', course)
  WHERE rowid = new.rowid AND course <> enroll_parse('name', course);
END;
CREATE TRIGGER IF NOT EXISTS exclusive_course_updated AFTER UPDATE OF course ON exclusive_course BEGIN
  UPDATE exclusive_course SET course = enroll_parse('name', course)
  WHERE rowid = new.rowid AND course <> enroll_parse('name', course);
END;

CREATE VIEW IF NOT EXISTS enroll_block_exclusive(sinh_vien, lop, action, reason) AS
  SELECT enroll_applicant(), class.lop, 'add', 'cannot be taken with ' || rival.course
  FROM enroll_section AS class
  CROSS JOIN exclusive_course AS this ON this.course = enroll_parse('name', class.course)
  CROSS JOIN exclusive_course AS rival ON rival.family = this.family AND rival.course <> this.course
  WHERE enroll_parse('name', rival.course) IN (
    SELECT enroll_parse('name', course) FROM enroll_record
    WHERE sinh_vien = enroll_applicant() AND passed
    UNION ALL
    SELECT enroll_parse('name', course)
    FROM enroll_roster AS seat CROSS JOIN enroll_section AS other ON other.lop = seat.lop
    WHERE seat.sinh_vien = enroll_applicant());
