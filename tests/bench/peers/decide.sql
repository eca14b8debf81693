-- The answer that a hand-written client gives. take-seat.sql follows an 'enrolled'.
SELECT coalesce((
  SELECT CASE
    WHEN EXISTS (SELECT 1 FROM dangky WHERE lop = ?1 AND sinh_vien = ?2) THEN 'already_enrolled'
    WHEN con_lai = 0 THEN 'full'
    ELSE 'enrolled' END
  FROM lop WHERE ma = ?1), 'no_such_class');
