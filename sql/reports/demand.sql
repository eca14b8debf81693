-- Unmet demand, longest queue first. A class's waiters may already sit in another class of the
-- same course and kind; `unplaced` counts those who do not, and `free_elsewhere` the seats left in
-- those other classes. Together they say whether to open a class or to move people.

WITH
  class AS (
    SELECT seats.lop, course, kind, capacity, waiting,
           iif(course IS NULL, 0, sum(remaining) OVER (PARTITION BY course, kind) - remaining)
             AS free_elsewhere
    FROM seats LEFT JOIN enroll_section AS section ON section.lop = seats.lop)
SELECT lop, course, kind, capacity, waiting,
       (SELECT count(*) FROM enroll_claim AS waiter
        WHERE waiter.lop = class.lop AND ticket IS NOT NULL AND NOT EXISTS (
          SELECT 1 FROM dangky AS seat CROSS JOIN enroll_section AS other ON other.lop = seat.lop
          WHERE seat.sinh_vien = waiter.sinh_vien
            AND other.course = class.course AND other.kind IS class.kind)) AS unplaced,
       free_elsewhere
FROM class WHERE waiting > 0 ORDER BY waiting DESC, lop;
