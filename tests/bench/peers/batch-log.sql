INSERT INTO enroll_log(at, event, lop, sinh_vien)
  SELECT strftime('%s'), 'enrolled', ma, sinh_vien FROM winner ORDER BY received;
