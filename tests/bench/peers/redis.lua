-- enroll() in Redis: a hash of seats left, a set for each roster and timetable, a stream as log.
local code, student = ARGV[1], ARGV[2]
local left = redis.call('HGET', 'lop', code)
if not left then return 'no_such_class' end
if left == '0' then
  return redis.call('SISMEMBER', 'roster:' .. code, student) == 1 and 'already_enrolled' or 'full'
end
if redis.call('SADD', 'roster:' .. code, student) == 0 then return 'already_enrolled' end
redis.call('HINCRBY', 'lop', code, -1)
redis.call('SADD', 'timetable:' .. student, code)
redis.call('XADD', 'log', '*', 'event', 'enrolled', 'lop', code, 'sinh_vien', student)
return 'enrolled'
