-- Run once for each rule table, and filled in from its descriptor in ext/rules/. A registrar fills
-- the table with plain INSERTs; values are kept as typed, less the white space around them.
--
-- Triggers and not CHECKs call the extension, so that reading, checking and restoring the file never
-- need it. enroll_validate() raises its own message; the RAISE makes older SQLites undo the
-- statement's earlier rows too.

CREATE TABLE IF NOT EXISTS main.{table}({columns}
);
{indexes}

CREATE TRIGGER IF NOT EXISTS main.{table}_inserted AFTER INSERT ON {table} BEGIN
  SELECT RAISE(ABORT, 'bad row') WHERE NOT enroll_validate('{table}'{new_row});
  UPDATE {table} SET {tidy} WHERE rowid = new.rowid AND ({untidy});
  {note_first_row}{note_new_row}
END;

CREATE TRIGGER IF NOT EXISTS main.{table}_updated AFTER UPDATE ON {table} BEGIN
  SELECT RAISE(ABORT, 'bad row') WHERE NOT enroll_validate('{table}'{new_row});
  UPDATE {table} SET {tidy} WHERE rowid = new.rowid AND ({untidy});
  {note_new_row}{note_row_before}
END;

CREATE TRIGGER IF NOT EXISTS main.{table}_deleted AFTER DELETE ON {table} BEGIN
  {note_old_row}
END;
