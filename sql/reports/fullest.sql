-- The fullest classes, counting seats and live holds; the longer queue wins a tie. A class is at
-- least as full as its pool. :top is how many to list, 20 unless set. :term keeps to one term.

-- A file from before terms and pools lacks their tables. No line but the last ends a statement, so
-- that .once takes the whole report.
DROP VIEW IF EXISTS temp.report_seats
; SELECT 1 WHERE enroll_temp_view('report_seats', iif(
  EXISTS (SELECT 1 FROM main.sqlite_master WHERE name = 'enroll_pool_use'),
  'SELECT seats.*, term, room.pool, room.capacity AS pool_capacity,
     sum(enrolled + held) OVER (PARTITION BY room.pool) AS pool_taken
   FROM seats LEFT JOIN enroll_term USING (lop) LEFT JOIN enroll_pooled AS member USING (lop)
   LEFT JOIN (SELECT enroll_parse(''name'', pool) AS name, * FROM enroll_pool GROUP BY 1) AS room
     ON name = enroll_parse(''name'', member.pool)',
  'SELECT *, NULL AS term, NULL AS pool, NULL AS pool_capacity, NULL AS pool_taken FROM seats')) = 0
; WITH class AS (
  SELECT *, max(100.0 * (enrolled + held) / capacity,
                coalesce(100.0 * pool_taken / pool_capacity, 0)) AS share
  FROM report_seats WHERE capacity > 0
    AND (:term IS NULL OR enroll_parse('name', term) = enroll_parse('name', :term)))
SELECT lop, CAST(share AS INTEGER) AS percent, capacity, enrolled, held, waiting, pool
FROM class ORDER BY share DESC, waiting DESC, lop LIMIT coalesce(:top, 20);
