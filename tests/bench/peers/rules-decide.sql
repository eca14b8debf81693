-- Every rule by hand, as one statement that stops at the first refusal and reads a permit only when
-- a rule is broken. It knows nothing of holds or queues, and of one needed kind for a class.
-- A cheap upper bound spares most calls the exact sum of credits and the count of a cohort.
-- parts/rules.py fills in {permit:WORD}, {now} and {timetable}, the student's classes.
SELECT coalesce((SELECT CASE
  WHEN EXISTS (SELECT 1 FROM dangky WHERE lop = ?1 AND sinh_vien = ?2) THEN 'already_enrolled'

  WHEN (SELECT max((w.cohort IS NULL OR w.cohort = student.cohort)
                   AND coalesce(opens_at <= {now}, 1) AND coalesce({now} < closes_at, 1))
        FROM enroll_window w WHERE (w.lop = ?1 OR w.lop IS NULL) AND action = 'add') = 0
    AND NOT {permit:closed} THEN 'closed'

  WHEN EXISTS (
      SELECT 1 FROM enroll_requisite q WHERE q.course = wanted.course
        AND NOT EXISTS (SELECT 1 FROM enroll_record WHERE sinh_vien = ?2 AND course = q.needs
                          AND (passed OR q.kind <> 'passed'))
        AND NOT (q.kind = 'concurrent' AND EXISTS (SELECT 1 {timetable} AND course = q.needs)))
    AND NOT {permit:missing_requisite} THEN 'missing_requisite'

  WHEN EXISTS (SELECT 1 {timetable} AND course = wanted.course AND kind = wanted.kind)
    AND NOT {permit:same_course} THEN 'same_course'

  WHEN (wanted.parent IS NOT NULL
          AND NOT EXISTS (SELECT 1 FROM dangky WHERE lop = wanted.parent AND sinh_vien = ?2)
        OR wanted.needs IS NOT NULL
          AND NOT EXISTS (SELECT 1 {timetable} AND course = wanted.course AND kind = wanted.needs))
    AND NOT {permit:incomplete} THEN 'incomplete'

  WHEN EXISTS (
      SELECT 1 FROM slot a CROSS JOIN dangky d CROSS JOIN slot b
      WHERE a.lop = ?1 AND d.sinh_vien = ?2 AND b.lop = d.lop AND b.day = a.day
        AND b.starts < a.ends AND a.starts < b.ends AND a.weeks & b.weeks)
    AND NOT {permit:time_clash} THEN 'time_clash'

  WHEN (SELECT total(course = wanted.course) = 0
          AND total(credits) + wanted.credits > student.max_credits {timetable})
    AND (SELECT total(credits) FROM (SELECT DISTINCT course, credits {timetable}))
      + wanted.credits > student.max_credits
    AND NOT {permit:credit_limit} THEN 'credit_limit'

  WHEN con_lai = 0 THEN 'full'

  WHEN con_lai <= (SELECT total(seats) FROM enroll_reserve WHERE lop = ?1)
    AND (SELECT con_lai <= total(unused) AND NOT max(own AND unused > 0) FROM (
      SELECT r.cohort = student.cohort AS own, max(0, seats - (
          SELECT count(*) FROM dangky d CROSS JOIN enroll_student s
          WHERE d.lop = ?1 AND s.sinh_vien = d.sinh_vien AND s.cohort = r.cohort)) AS unused
      FROM enroll_reserve r WHERE r.lop = ?1 AND coalesce({now} < until, 1) LIMIT -1 OFFSET 0))
    AND NOT {permit:reserved} THEN 'reserved'

  ELSE 'enrolled' END
FROM lop
  LEFT JOIN section wanted ON wanted.lop = ?1
  LEFT JOIN enroll_student student ON student.sinh_vien = ?2
WHERE ma = ?1), 'no_such_class');
