-- The term at a glance: every class with a bar of its seats (█ taken, ▒ held, · free, × free but
-- for a full pool), then the pools, then totals. :term keeps to one term.

.mode table
.headers on

-- A file from before terms and pools lacks their tables.
DROP VIEW IF EXISTS temp.report_seats;
SELECT 1 WHERE enroll_temp_view('report_seats', iif(
  EXISTS (SELECT 1 FROM main.sqlite_master WHERE name = 'enroll_pool_use'),
  'SELECT seats.*, term, room.pool, room.capacity AS pool_capacity,
     sum(enrolled + held) OVER (PARTITION BY room.pool) AS pool_taken
   FROM seats LEFT JOIN enroll_term USING (lop) LEFT JOIN enroll_pooled AS member USING (lop)
   LEFT JOIN (SELECT enroll_parse(''name'', pool) AS name, * FROM enroll_pool GROUP BY 1) AS room
     ON name = enroll_parse(''name'', member.pool)',
  'SELECT *, NULL AS term, NULL AS pool, NULL AS pool_capacity, NULL AS pool_taken FROM seats')) = 0;
DROP TABLE IF EXISTS temp.report_shown;
CREATE TEMP TABLE report_shown AS SELECT * FROM report_seats
WHERE (:term IS NULL OR enroll_parse('name', term) = enroll_parse('name', :term));

-- Rounding down keeps a dot for as long as a seat is free.
WITH scaled AS (
  SELECT *, min(20, 20 * enrolled / capacity) AS taken,
            min(20, 20 * (enrolled + held) / capacity) AS used
  FROM report_shown)
SELECT lop,
       coalesce(substr('████████████████████', 1, taken) ||
                substr('▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒', 1, used - taken) ||
                substr(iif(pool_taken >= pool_capacity, '××××××××××××××××××××',
                           '····················'), 1, 20 - used), 'no seats') AS fill,
       capacity, enrolled, held, waiting, remaining
FROM scaled ORDER BY lop;

SELECT pool, group_concat(lop, ' ') AS classes, pool_capacity AS capacity, pool_taken AS taken
FROM (SELECT * FROM report_shown WHERE pool IS NOT NULL ORDER BY pool, lop) GROUP BY pool;

-- The classes of a pool offer the same seats, which are counted once.
SELECT coalesce(sum(classes), 0) AS classes, coalesce(sum(filled), 0) AS "full",
       sum(capacity) AS capacity, sum(enrolled) AS enrolled, sum(held) AS held,
       sum(waiting) AS waiting, sum(remaining) AS remaining
FROM (SELECT count(*) AS classes, sum(remaining = 0) AS filled,
             min(sum(capacity), coalesce(pool_capacity, sum(capacity))) AS capacity,
             sum(enrolled) AS enrolled, sum(held) AS held, sum(waiting) AS waiting,
             min(sum(remaining), coalesce(max(0, pool_capacity - pool_taken), sum(remaining)))
               AS remaining
      FROM report_shown GROUP BY pool);
