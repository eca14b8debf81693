-- The rule tables. A registrar fills them with plain INSERTs; an empty table is a rule switched
-- off. Values are kept as typed, less the white space around them. rule-triggers.sql guards each.

CREATE TABLE IF NOT EXISTS main.enroll_section(
  lop    {class_id} UNIQUE,
  course TEXT COLLATE NOCASE,
  kind   TEXT COLLATE NOCASE,
  parent {class_id},
  needs  TEXT
);
CREATE INDEX IF NOT EXISTS main.enroll_section_course ON enroll_section(course, kind);

CREATE TABLE IF NOT EXISTS main.enroll_meeting(
  lop    {class_id},
  day    TEXT,
  starts TEXT,
  ends   TEXT,
  weeks  TEXT
);
CREATE INDEX IF NOT EXISTS main.enroll_meeting_class ON enroll_meeting(lop);

CREATE TABLE IF NOT EXISTS main.enroll_course(
  course  TEXT COLLATE NOCASE UNIQUE,
  credits NUMERIC
);

CREATE TABLE IF NOT EXISTS main.enroll_student(
  sinh_vien   {student_id} UNIQUE,
  cohort      TEXT COLLATE NOCASE,
  max_credits NUMERIC
);

CREATE TABLE IF NOT EXISTS main.enroll_requisite(
  course TEXT COLLATE NOCASE,
  needs  TEXT COLLATE NOCASE,
  kind   TEXT COLLATE NOCASE DEFAULT 'passed'
);
CREATE INDEX IF NOT EXISTS main.enroll_requisite_course ON enroll_requisite(course);

CREATE TABLE IF NOT EXISTS main.enroll_record(
  sinh_vien {student_id},
  course    TEXT COLLATE NOCASE,
  passed    INTEGER
);
CREATE INDEX IF NOT EXISTS main.enroll_record_student ON enroll_record(sinh_vien, course, passed);

CREATE TABLE IF NOT EXISTS main.enroll_window(
  lop       {class_id},
  cohort    TEXT COLLATE NOCASE,
  action    TEXT COLLATE NOCASE DEFAULT 'add',
  opens_at  NUMERIC,
  closes_at NUMERIC
);
CREATE INDEX IF NOT EXISTS main.enroll_window_class ON enroll_window(lop);

CREATE TABLE IF NOT EXISTS main.enroll_reserve(
  lop    {class_id},
  cohort TEXT COLLATE NOCASE,
  seats  INTEGER,
  until  NUMERIC,
  UNIQUE(lop, cohort)
);

CREATE TABLE IF NOT EXISTS main.enroll_permit(
  sinh_vien  {student_id},
  lop        {class_id},
  rule       TEXT COLLATE NOCASE,
  granted_by TEXT,
  reason     TEXT
);
CREATE INDEX IF NOT EXISTS main.enroll_permit_student ON enroll_permit(sinh_vien, lop, rule);
