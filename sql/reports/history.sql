-- Everything the extension has done for student :sv, oldest first, in local time.

SELECT 'history: the log has nothing on student ' || quote(:sv) AS problem,
       'set the id with: .parameter set :sv "''SV01''"' AS hint
WHERE NOT EXISTS (SELECT 1 FROM enroll_log WHERE sinh_vien = :sv);

SELECT datetime(at, 'unixepoch', 'localtime') AS at, event, log.lop, course, request_id
FROM enroll_log AS log LEFT JOIN enroll_section AS section ON section.lop = log.lop
WHERE sinh_vien = :sv ORDER BY id;
