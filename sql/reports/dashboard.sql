-- The term at a glance: every class with a bar of its seats (█ taken, ▒ held, · free), then totals.

.mode table
.headers on

-- Rounding down keeps a dot for as long as a seat is free.
WITH scaled AS (
  SELECT *, min(20, 20 * enrolled / capacity) AS taken,
            min(20, 20 * (enrolled + held) / capacity) AS used
  FROM seats)
SELECT lop,
       coalesce(substr('████████████████████', 1, taken) ||
                substr('▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒', 1, used - taken) ||
                substr('····················', 1, 20 - used), 'no seats') AS fill,
       capacity, enrolled, held, waiting, remaining
FROM scaled ORDER BY lop;

SELECT count(*) AS classes, count(*) FILTER (WHERE remaining = 0) AS "full",
       sum(capacity) AS capacity, sum(enrolled) AS enrolled, sum(held) AS held,
       sum(waiting) AS waiting, sum(remaining) AS remaining
FROM seats;
