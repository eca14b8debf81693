-- Hanoi University of Civil Engineering. Fill import_period first. Read this after sheet.sql.

CREATE TEMP VIEW sheet_mapping AS
SELECT line,
  [mã học phần] || '-' || [mã lớp học] AS class,
  [mã học phần] AS course,
  60 AS capacity,  -- the file gives none
  [số tc] AS credits,
  [thứ] AS day,
  [tiết] AS periods,
  [1234567890123456789012] AS weeks_by_position
FROM sheet_data;
