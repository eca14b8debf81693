UPDATE lop SET con_lai = con_lai - 1 WHERE ma = ?1;
INSERT INTO dangky(lop, sinh_vien) VALUES (?1, ?2);
