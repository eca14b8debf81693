-- A student with an unpaid fee can add no class. Dropping is still allowed.

CREATE TABLE IF NOT EXISTS fee(
  sinh_vien TEXT COLLATE NOCASE NOT NULL CHECK(sinh_vien = trim(sinh_vien)),
  item      TEXT NOT NULL,
  amount    NUMERIC NOT NULL CHECK(typeof(amount) IN ('integer', 'real')),
  paid      NUMERIC NOT NULL DEFAULT 0 CHECK(typeof(paid) IN ('integer', 'real')),
  PRIMARY KEY(sinh_vien, item));

CREATE VIEW IF NOT EXISTS enroll_block_fees(sinh_vien, lop, action, reason) AS
  SELECT sinh_vien, NULL, 'add', 'unpaid: ' || item FROM fee WHERE round(amount - paid, 4) > 0;
