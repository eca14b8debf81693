-- Everyone in class :lop: its seats, its live holds, then its queue in order.
-- No line but the last ends a statement, so that .once takes the whole report.

SELECT 'roster: there is no class ' || quote(:lop) AS problem,
       'set it with: .parameter set :lop "''CTDL''"' AS hint
WHERE NOT EXISTS (SELECT 1 FROM seats WHERE lop = :lop)

; WITH member(part, status, sinh_vien, ticket, expires_at) AS (
  SELECT 1, 'enrolled', sinh_vien, NULL, NULL FROM enroll_roster WHERE lop = :lop
  UNION ALL
  SELECT 2, 'held', sinh_vien, NULL, expires_at FROM enroll_claim
  WHERE lop = :lop AND expires_at > enroll_clock()
  UNION ALL
  SELECT 3, 'waiting', sinh_vien, ticket, NULL FROM enroll_claim
  WHERE lop = :lop AND ticket IS NOT NULL)
SELECT status, row_number() OVER (PARTITION BY part ORDER BY ticket, member.sinh_vien) AS n,
       member.sinh_vien, cohort, datetime(expires_at, 'unixepoch', 'localtime') AS held_until
FROM member LEFT JOIN enroll_student AS student ON student.sinh_vien = member.sinh_vien
ORDER BY part, n;
