-- The two tables that are the truth: classes with the seats they have left, and who sits where.
-- Read this file to start without enroll_init(), which creates the same two.

CREATE TABLE IF NOT EXISTS main.lop(
  ma      TEXT COLLATE NOCASE PRIMARY KEY,
  con_lai INTEGER NOT NULL CHECK(con_lai >= 0)
);

CREATE TABLE IF NOT EXISTS main.dangky(
  lop       TEXT COLLATE NOCASE NOT NULL,
  sinh_vien TEXT COLLATE NOCASE NOT NULL,
  PRIMARY KEY(lop, sinh_vien)
);
