-- A course may be taken in only so many terms. A term counts if the student has a row of grade or a
-- seat for the course in it, so a lecture and its lab are one attempt. Name terms as in enroll_term.

CREATE TABLE IF NOT EXISTS grade(
  sinh_vien TEXT COLLATE NOCASE NOT NULL CHECK(sinh_vien = trim(sinh_vien)),
  course    TEXT COLLATE NOCASE NOT NULL,
  term      TEXT COLLATE NOCASE NOT NULL,
  points    NUMERIC CHECK(typeof(points) IN ('integer', 'real', 'null')),
  PRIMARY KEY(sinh_vien, course, term));

CREATE TABLE IF NOT EXISTS repeat_limit(
  course   TEXT COLLATE NOCASE NOT NULL PRIMARY KEY CHECK(course = trim(course)),
  attempts INTEGER NOT NULL CHECK(typeof(attempts) = 'integer' AND attempts > 0));

-- The index ignores the case of A to Z only, so other names are stored as they are compared.
CREATE TRIGGER IF NOT EXISTS repeat_limit_inserted AFTER INSERT ON repeat_limit BEGIN
  UPDATE repeat_limit SET course = enroll_parse('name', course)
  WHERE rowid = new.rowid AND course <> enroll_parse('name', course);
END;
CREATE TRIGGER IF NOT EXISTS repeat_limit_updated AFTER UPDATE OF course ON repeat_limit BEGIN
  UPDATE repeat_limit SET course = enroll_parse('name', course)
  WHERE rowid = new.rowid AND course <> enroll_parse('name', course);
END;

CREATE VIEW IF NOT EXISTS enroll_block_repeats(sinh_vien, lop, action, reason) AS
  SELECT enroll_applicant(), class.lop, 'add', 'no attempt left at ' || class.course
  FROM enroll_section AS class
  CROSS JOIN repeat_limit AS rule ON rule.course = enroll_parse('name', class.course)
  WHERE rule.attempts <= (
    SELECT count(DISTINCT coalesce(enroll_parse('name', term), '')) FROM (
      SELECT course, term FROM grade WHERE sinh_vien = enroll_applicant()
      UNION ALL
      SELECT course, (SELECT term FROM enroll_term WHERE lop = seat.lop)
      FROM enroll_roster AS seat CROSS JOIN enroll_section AS other ON other.lop = seat.lop
      WHERE seat.sinh_vien = enroll_applicant())
    WHERE enroll_parse('name', course) = enroll_parse('name', rule.course)
      AND enroll_parse('name', term) IS NOT
          (SELECT enroll_parse('name', term) FROM enroll_term WHERE lop = class.lop));
