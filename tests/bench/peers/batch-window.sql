-- A batch as sets: each student's first request for a class is ranked by arrival, and the best
-- ranks are seated. It counts the outcomes but, unlike enroll_batch, keeps none for each request.
BEGIN IMMEDIATE;
CREATE TEMP TABLE asked AS
  SELECT lop, sinh_vien, min(received) AS received, count(*) AS times,
    EXISTS (SELECT 1 FROM dangky d WHERE d.lop = r.lop AND d.sinh_vien = r.sinh_vien) AS seated
  FROM requests r GROUP BY lop COLLATE NOCASE, sinh_vien COLLATE NOCASE;
CREATE TEMP TABLE winner AS
  SELECT ma, sinh_vien, times, received
  FROM (SELECT lop, sinh_vien, times, received,
          row_number() OVER (PARTITION BY lop COLLATE NOCASE ORDER BY received) AS place
        FROM asked WHERE NOT seated)
    CROSS JOIN lop ON ma = lop
  WHERE place <= con_lai;
INSERT INTO dangky SELECT ma, sinh_vien FROM winner;
UPDATE lop SET con_lai = con_lai - taken
  FROM (SELECT ma AS code, count(*) AS taken FROM winner GROUP BY ma) WHERE ma = code;
COMMIT;
SELECT json_object(
  'enrolled', won, 'already_enrolled', repeats + seated,
  'full', total - won - repeats - seated - unknown, 'no_such_class', unknown)
FROM (SELECT count(*) AS won, sum(times - 1) AS repeats FROM winner),
  (SELECT sum(times) AS total, sum(times * seated) AS seated,
     sum(times * NOT EXISTS (SELECT 1 FROM lop WHERE ma = asked.lop)) AS unknown FROM asked);
