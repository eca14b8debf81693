-- Candidates to merge or cancel, emptiest first: classes with less than :percent of their seats
-- taken or held, 50 unless set.

SELECT lop, 100 * (enrolled + held) / capacity AS percent, capacity, enrolled, held
FROM seats WHERE 100 * (enrolled + held) < capacity * coalesce(:percent, 50)
ORDER BY 1.0 * (enrolled + held) / capacity, lop;
