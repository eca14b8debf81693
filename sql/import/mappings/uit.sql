-- University of Information Technology, Ho Chi Minh City: a sheet of lectures and one of labs. Load
-- the lectures first, and fill import_period before either. Read this after sheet.sql.

CREATE TEMP VIEW sheet_mapping AS
SELECT line,
  [mã lớp] AS class,
  [mã mh] AS course,
  [sĩ số] AS capacity,
  htgd AS kind,
  -- A lab's code is its lecture's with .1, .2, … after it.
  iif([thực hành] = '1' AND [mã lớp] GLOB '*.[0-9]', substr([mã lớp], 1, length([mã lớp]) - 2), NULL)
    AS parent,
  coalesce([số tc], [tố tc]) AS class_credits,
  [thứ] AS day,
  [tiết] AS periods,
  nbd AS first_date,
  nkt AS last_date,
  [cách tuần] AS every
FROM sheet_data
-- One sheet misspells SỐ TC. This join supplies whichever spelling is missing.
NATURAL LEFT JOIN (SELECT NULL AS [số tc], NULL AS [tố tc] WHERE 0);
