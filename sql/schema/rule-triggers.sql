-- Run once for each rule table: table is its name, new_row its columns as new.a, new.b, …, and
-- trim and untrimmed set and test their tidy forms. Triggers and not CHECKs call the
-- extension, so that reading, checking and restoring the file never need it. enroll_validate() raises
-- its own message; the RAISE makes older SQLites undo the statement's earlier rows too.

CREATE TRIGGER IF NOT EXISTS main.{table}_inserted AFTER INSERT ON {table} BEGIN
  SELECT RAISE(ABORT, 'bad row') WHERE NOT enroll_validate('{table}', {new_row});
  UPDATE {table} SET {trim} WHERE rowid = new.rowid AND ({untrimmed});
  UPDATE enroll_state SET stamp = random();
END;

CREATE TRIGGER IF NOT EXISTS main.{table}_updated AFTER UPDATE ON {table} BEGIN
  SELECT RAISE(ABORT, 'bad row') WHERE NOT enroll_validate('{table}', {new_row});
  UPDATE {table} SET {trim} WHERE rowid = new.rowid AND ({untrimmed});
  UPDATE enroll_state SET stamp = random();
END;

CREATE TRIGGER IF NOT EXISTS main.{table}_deleted AFTER DELETE ON {table} BEGIN
  UPDATE enroll_state SET stamp = random();
END;
