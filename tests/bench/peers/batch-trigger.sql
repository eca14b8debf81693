-- A batch as one INSERT, which a trigger decides row by row.
BEGIN IMMEDIATE;
CREATE TEMP TABLE result(outcome TEXT);
CREATE TEMP VIEW desk(lop, sinh_vien) AS SELECT NULL, NULL;
CREATE TEMP TRIGGER serve INSTEAD OF INSERT ON desk BEGIN
  INSERT OR IGNORE INTO dangky
    SELECT ma, new.sinh_vien FROM lop WHERE ma = new.lop AND con_lai > 0;
  UPDATE lop SET con_lai = con_lai - 1 WHERE ma = new.lop AND changes() = 1;
  INSERT INTO result VALUES (CASE
    WHEN changes() = 1 THEN 'enrolled'
    WHEN EXISTS (SELECT 1 FROM dangky WHERE lop = new.lop AND sinh_vien = new.sinh_vien)
      THEN 'already_enrolled'
    WHEN EXISTS (SELECT 1 FROM lop WHERE ma = new.lop) THEN 'full'
    ELSE 'no_such_class' END);
END;
INSERT INTO desk SELECT lop, sinh_vien FROM requests ORDER BY received;
COMMIT;
SELECT json_object(
  'enrolled', sum(outcome = 'enrolled'), 'already_enrolled', sum(outcome = 'already_enrolled'),
  'full', sum(outcome = 'full'), 'no_such_class', sum(outcome = 'no_such_class')) FROM result;
