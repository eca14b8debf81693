-- A class in this_term_consent_needed admits only the students in this_term_consent. Unlike a
-- permit, consent lifts this one block and no other.

CREATE TABLE IF NOT EXISTS this_term_consent_needed(
  lop        TEXT COLLATE NOCASE NOT NULL PRIMARY KEY CHECK(lop = trim(lop)),
  instructor TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS this_term_consent(
  lop       TEXT COLLATE NOCASE NOT NULL,
  sinh_vien TEXT COLLATE NOCASE NOT NULL,
  PRIMARY KEY(lop, sinh_vien));

CREATE VIEW IF NOT EXISTS enroll_block_consent(sinh_vien, lop, action, reason) AS
  SELECT enroll_applicant(), lop, 'add', 'needs the consent of ' || instructor
  FROM this_term_consent_needed AS class
  WHERE NOT EXISTS (
    SELECT 1 FROM this_term_consent WHERE lop = class.lop AND sinh_vien = enroll_applicant());

-- Both tables follow a renamed class. Rows that the new code already had give way.
CREATE TRIGGER IF NOT EXISTS this_term_consent_renamed AFTER UPDATE OF lop ON enroll_class
WHEN new.lop <> old.lop COLLATE NOCASE BEGIN
  DELETE FROM this_term_consent_needed WHERE lop = CAST(new.lop AS TEXT)
    AND EXISTS (SELECT 1 FROM this_term_consent_needed WHERE lop = CAST(old.lop AS TEXT));
  DELETE FROM this_term_consent WHERE lop = CAST(new.lop AS TEXT)
    AND EXISTS (SELECT 1 FROM this_term_consent WHERE lop = CAST(old.lop AS TEXT));
  UPDATE this_term_consent_needed SET lop = new.lop WHERE lop = CAST(old.lop AS TEXT);
  UPDATE this_term_consent SET lop = new.lop WHERE lop = CAST(old.lop AS TEXT);
END;
