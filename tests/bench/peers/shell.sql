-- Taking a seat by hand in the shell, which cannot branch: changes() carries the decision.
INSERT OR IGNORE INTO dangky SELECT ma, ?2 FROM lop WHERE ma = ?1 AND con_lai > 0;
UPDATE lop SET con_lai = con_lai - 1 WHERE ma = ?1 AND changes() = 1;
SELECT CASE WHEN changes() = 1 THEN 'enrolled'
  WHEN EXISTS (SELECT 1 FROM dangky WHERE lop = ?1 AND sinh_vien = ?2) THEN 'already_enrolled'
  WHEN EXISTS (SELECT 1 FROM lop WHERE ma = ?1) THEN 'full' ELSE 'no_such_class' END;
