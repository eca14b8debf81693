-- The fullest classes, counting seats and live holds; the longer queue wins a tie.
-- :top is how many to list, 20 unless set.

SELECT lop, 100 * (enrolled + held) / capacity AS percent, capacity, enrolled, held, waiting
FROM seats WHERE capacity > 0
ORDER BY 1.0 * (enrolled + held) / capacity DESC, waiting DESC, lop
LIMIT coalesce(:top, 20);
