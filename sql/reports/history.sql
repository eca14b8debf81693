-- Everything the extension has done for student :sv, oldest first, in local time.
-- No line but the last ends a statement, so that .once takes the whole report.

SELECT 'history: the log has nothing on student ' || quote(:sv) AS problem,
       'set the id with: .parameter set :sv "''SV01''"' AS hint
WHERE NOT EXISTS (SELECT 1 FROM enroll_log WHERE sinh_vien = :sv)

-- A log from before actors lacks the last two columns, and their names then find the NULLs.
; SELECT datetime(at, 'unixepoch', 'localtime') AS at, event, log.lop, course, request_id,
       (SELECT actor FROM enroll_log WHERE id = log.id) AS actor,
       (SELECT note FROM enroll_log WHERE id = log.id) AS note
FROM (SELECT NULL AS actor, NULL AS note), enroll_log AS log
LEFT JOIN enroll_section AS section ON section.lop = log.lop
WHERE sinh_vien = :sv ORDER BY id;
