-- Student :sv's week as a grid: a row per time and set of weeks, a column per day. A live hold is
-- marked with ?. Set :week to see one week of the term. A class with no meeting has a row too.
-- Each term has its own rows, and :term keeps to one.

.mode table
.headers on

-- A file from before terms lacks their table.
DROP VIEW IF EXISTS temp.report_term;
SELECT 1 WHERE enroll_temp_view('report_term', iif(
  EXISTS (SELECT 1 FROM main.sqlite_master WHERE name = 'enroll_pool_use'),
  'SELECT lop, term FROM enroll_term', 'SELECT NULL AS lop, NULL AS term')) = 0;

SELECT 'week: student ' || quote(:sv) || ' has no seat or hold' AS problem,
       'set the id with: .parameter set :sv "''SV01''"' AS hint
WHERE NOT EXISTS (SELECT 1 FROM enroll_roster WHERE sinh_vien = :sv)
  AND NOT EXISTS (SELECT 1 FROM enroll_holds WHERE sinh_vien = :sv AND expires_at > enroll_clock());

WITH
  class(lop, label) AS (
    SELECT lop, lop FROM enroll_roster WHERE sinh_vien = :sv
    UNION ALL
    SELECT lop, lop || '?' FROM enroll_holds WHERE sinh_vien = :sv AND expires_at > enroll_clock()),
  slot AS (
    SELECT DISTINCT label, term, enroll_parse('name', term) AS term_name,
           weeks, enroll_parse('weeks', weeks) AS mask,
           enroll_parse('day', day) AS day,
           enroll_parse('time', starts) AS starts, enroll_parse('time', ends) AS ends
    FROM class LEFT JOIN enroll_meeting AS meeting ON meeting.lop = class.lop
    LEFT JOIN report_term ON report_term.lop = class.lop
    WHERE :term IS NULL OR enroll_parse('name', term) = enroll_parse('name', :term))
SELECT iif(day IS NULL, label || ': no meeting',
           printf('%02d:%02d-%02d:%02d', starts / 60, starts % 60, ends / 60, ends % 60)) AS time,
       iif(day IS NULL, min(term),
           coalesce(min(term) || ': ', '') || coalesce(min(weeks), 'all')) AS weeks,
       group_concat(label, ' ') FILTER (WHERE day = 2) AS Mon,
       group_concat(label, ' ') FILTER (WHERE day = 3) AS Tue,
       group_concat(label, ' ') FILTER (WHERE day = 4) AS Wed,
       group_concat(label, ' ') FILTER (WHERE day = 5) AS Thu,
       group_concat(label, ' ') FILTER (WHERE day = 6) AS Fri,
       group_concat(label, ' ') FILTER (WHERE day = 7) AS Sat,
       group_concat(label, ' ') FILTER (WHERE day = 8) AS Sun
FROM slot WHERE :week IS NULL OR mask >> :week & 1
GROUP BY term_name, starts, ends, mask, iif(day IS NULL, label, NULL)
ORDER BY term_name, starts NULLS LAST, ends, mask, label;
