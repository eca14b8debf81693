-- A few classes to try things on. Read schema/base.sql, or call enroll_init(), first.
-- CTDL has one seat left and MMT has none.

INSERT INTO lop(ma, con_lai) VALUES ('CSDL', 39), ('CTDL', 1), ('GT1', 120), ('MMT', 0);

INSERT INTO dangky(lop, sinh_vien) VALUES
  ('CSDL', 'SV03'),
  ('CTDL', 'SV03'), ('CTDL', 'SV04'),
  ('MMT', 'SV04'), ('MMT', 'SV05');
