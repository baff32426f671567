-- Announces that an instance lives, and strikes off those that have stopped saying so.
-- Keys:      the members, scored by when each runs out
-- Arguments: the instance ('' to look without announcing), its lease in milliseconds
-- Result:    the time in microseconds; 1 if the instance was not a member; how many were struck off; the members
local members = KEYS[1]
local instance, leaseMs = ARGV[1], tonumber(ARGV[2])

local time = redis.call('TIME')
local nowMs = time[1] * 1000 + math.floor(time[2] / 1000)
local struck = redis.call('ZREMRANGEBYSCORE', members, '-inf', nowMs)
local joined = instance == '' and 0 or redis.call('ZADD', members, nowMs + leaseMs, instance)
return { time[1] * 1000000 + time[2], joined, struck, redis.call('ZRANGE', members, 0, -1) }
