-- Every seat as CSV, for a learning platform. :term keeps to one term.
--
--   .output --bom rosters.csv
--   .read /usr/share/enroll/reports/export.sql
--   .output

.mode csv
.headers on

-- A file from before terms lacks their table.
DROP VIEW IF EXISTS temp.report_term;
SELECT 1 WHERE enroll_temp_view('report_term', iif(
  EXISTS (SELECT 1 FROM main.sqlite_master WHERE name = 'enroll_pool_use'),
  'SELECT lop, term FROM enroll_term', 'SELECT NULL AS lop, NULL AS term')) = 0;

-- A spreadsheet runs a cell like =1+1 as a formula, even in quotes. So an apostrophe goes before
-- any value that does not start with a letter or digit. One that splits lines at semicolons or tabs
-- would find a cell after each, so there it goes too if a formula could follow.
WITH
  seat AS (
    SELECT lop, sinh_vien, course, kind, term, cohort
    FROM enroll_roster LEFT JOIN enroll_section USING (lop) LEFT JOIN report_term USING (lop)
    LEFT JOIN enroll_student USING (sinh_vien)
    WHERE :term IS NULL OR enroll_parse('name', term) = enroll_parse('name', :term)),
  field(n) AS (VALUES (1), (2), (3), (4), (5), (6)),
  cell AS (
    SELECT lop, sinh_vien, n, CASE n WHEN 1 THEN lop WHEN 2 THEN course WHEN 3 THEN kind
                                WHEN 4 THEN term WHEN 5 THEN sinh_vien ELSE cohort END AS value
    FROM seat CROSS JOIN field),
  safe AS (
    SELECT lop, sinh_vien, n,
           iif(value GLOB '[0-9A-Za-zÀ-ỿぁ-힣]*', '', '''') ||
           iif(value NOT GLOB '*[;' || char(9, 10, 13) || ']*[=+@＝＋－＠-]*', value,
               replace(replace(replace(replace(value, ';', ';'''), char(9), char(9, 39)),
                               char(10), char(10, 39)), char(13), char(13, 39))) AS value
    FROM cell)
SELECT max(iif(n = 1, value, NULL)) AS lop, max(iif(n = 2, value, NULL)) AS course,
       max(iif(n = 3, value, NULL)) AS kind, max(iif(n = 4, value, NULL)) AS term,
       max(iif(n = 5, value, NULL)) AS sinh_vien, max(iif(n = 6, value, NULL)) AS cohort
FROM safe GROUP BY safe.lop, safe.sinh_vien ORDER BY safe.lop, safe.sinh_vien;
