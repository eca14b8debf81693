INSERT INTO enroll_log(at, event, lop, sinh_vien) VALUES (strftime('%s'), 'enrolled', ?1, ?2);
