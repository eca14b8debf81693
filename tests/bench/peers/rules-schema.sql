-- What a hand-written system would store in place of text that must be parsed, and its indexes.
CREATE TABLE slot(
  lop TEXT COLLATE NOCASE, day INTEGER, starts INTEGER, ends INTEGER, weeks INTEGER,
  PRIMARY KEY(lop, day, starts)
) WITHOUT ROWID;
INSERT INTO slot
  SELECT lop, enroll_parse('day', day), enroll_parse('time', starts), enroll_parse('time', ends),
    enroll_parse('weeks', weeks)
  FROM enroll_meeting;

CREATE TABLE section(
  lop TEXT COLLATE NOCASE PRIMARY KEY, course TEXT COLLATE NOCASE, kind TEXT COLLATE NOCASE,
  parent TEXT COLLATE NOCASE, needs TEXT COLLATE NOCASE, credits NUMERIC
) WITHOUT ROWID;
INSERT INTO section
  SELECT lop, course, kind, parent, needs, credits
  FROM enroll_section JOIN enroll_course USING (course);

ANALYZE;
