-- The user's two tables, for enroll_init() to create whichever is missing. See ledger.sql for the
-- words in braces. With the usual names they are the tables of base.sql.

CREATE TABLE IF NOT EXISTS main.{classes}(
  {class_code} TEXT COLLATE NOCASE PRIMARY KEY,
  {seats_left} INTEGER NOT NULL CHECK({seats_left} >= 0)
);

CREATE TABLE IF NOT EXISTS main.{enrollments}(
  {enrollment_class} {class_id} NOT NULL,
  {enrollment_student} TEXT COLLATE NOCASE NOT NULL,
  PRIMARY KEY({enrollment_class}, {enrollment_student})
);
