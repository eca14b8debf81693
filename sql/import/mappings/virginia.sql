-- University of Virginia. Read this after sheet.sql.

CREATE TEMP VIEW sheet_mapping AS
SELECT line,
  ClassNumber AS class,
  Mnemonic || ' ' || Number AS course,
  EnrollmentLimit AS capacity,
  Type AS kind,
  -- Classes of one course differ in Units, and a course has one figure: the largest of them.
  iif(enroll_parse('credits', Units) IS NULL, Units,
      max(enroll_parse('credits', Units)) OVER (PARTITION BY Mnemonic, Number)) AS credits,
  -- Days is like 'TuTh 9:30am - 10:45am', 'TBA', or days whose time is not yet fixed.
  substr(Days, 1, instr(Days || ' ', ' ') - 1) AS day,
  iif(instr(Days, ' '), substr(Days, instr(Days, ' ')), 'TBA') AS time,
  Status AS status,
  -- Every class of a cross-listed group lists the whole group, in the same order. The file does
  -- not say how many the room holds, so each pool gets the capacity of its largest class.
  CombinedWith AS pool
FROM sheet_data;
