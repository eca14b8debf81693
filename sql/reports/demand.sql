-- Unmet demand, longest queue first. A class's waiters may already sit in another class of the
-- same course, kind and term; `unplaced` counts those who do not, and `free_elsewhere` the seats left
-- in those other classes. Together they say whether to open a class or to move people.
-- :term keeps to one term.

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
; DROP TABLE IF EXISTS temp.report_class
; CREATE TEMP TABLE report_class AS
SELECT report_seats.*, course, kind,
       iif(course IS NULL, NULL, json_array(enroll_parse('name', course), enroll_parse('name', kind),
                                            enroll_parse('name', term))) AS choice
FROM report_seats LEFT JOIN enroll_section USING (lop)
WHERE (:term IS NULL OR enroll_parse('name', term) = enroll_parse('name', :term))
; CREATE INDEX temp.report_class_code ON report_class(lop)
; CREATE INDEX temp.report_class_choice ON report_class(choice)
; SELECT lop, course, kind, capacity, waiting,
       (SELECT count(*) FROM enroll_claim AS waiter
        WHERE waiter.lop = class.lop AND ticket IS NOT NULL AND NOT EXISTS (
          SELECT 1 FROM enroll_roster AS seat CROSS JOIN report_class AS other ON other.lop = seat.lop
          WHERE seat.sinh_vien = waiter.sinh_vien AND +other.choice = class.choice)) AS unplaced,
       -- The classes of a pool offer the same seats, which are counted once.
       (SELECT coalesce(sum(free), 0) FROM (
          SELECT min(sum(remaining), coalesce(max(0, pool_capacity - pool_taken), sum(remaining))) AS free
          FROM report_class WHERE choice = class.choice AND lop <> class.lop GROUP BY pool))
         AS free_elsewhere
FROM report_class AS class WHERE waiting > 0 ORDER BY waiting DESC, lop;
