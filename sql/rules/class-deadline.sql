-- From closes_at on, nobody can add the class, or drop it if action is 'drop'. A deadline is stored
-- as a row of enroll_block, so holds end by it too, and it follows a renamed or deleted class.
-- Inserting again moves a deadline.

CREATE VIEW IF NOT EXISTS class_deadline(lop, action, closes_at) AS
  SELECT lop, action, starts_at FROM enroll_block
  WHERE sinh_vien IS NULL AND reason = 'the deadline has passed';

CREATE TRIGGER IF NOT EXISTS class_deadline_set INSTEAD OF INSERT ON class_deadline BEGIN
  SELECT RAISE(ABORT, 'a deadline needs the code of an existing class, and closes_at')
  WHERE new.closes_at IS NULL
    OR NOT EXISTS (SELECT 1 FROM enroll_class WHERE lop = enroll_trim(new.lop));
  DELETE FROM class_deadline
  WHERE lop = enroll_trim(new.lop) AND action = enroll_trim(coalesce(new.action, 'add'));
  INSERT INTO enroll_block(lop, action, reason, starts_at)
  VALUES (new.lop, coalesce(new.action, 'add'), 'the deadline has passed', new.closes_at);
END;

CREATE TRIGGER IF NOT EXISTS class_deadline_lifted INSTEAD OF DELETE ON class_deadline BEGIN
  DELETE FROM enroll_block
  WHERE sinh_vien IS NULL AND lop = old.lop AND action = old.action
    AND reason = 'the deadline has passed';
END;
