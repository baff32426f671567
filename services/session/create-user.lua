-- Makes a user unless they exist, and opens a session for them.
-- Keys:      the user; their sessions (token hash to time of last use)
-- Arguments: the identity as JSON; the token's hash ('' for no session); the time in milliseconds
-- Result:    the identity that is stored
local user, sessions = KEYS[1], KEYS[2]
local identity, tokenHash, nowMs = ARGV[1], ARGV[2], ARGV[3]

if redis.call('EXISTS', user) == 0 then
  redis.call('HSET', user, 'identity', identity, 'createdAt', nowMs)
end
if tokenHash ~= '' then
  redis.call('HSET', sessions, tokenHash, nowMs)
end
return redis.call('HGET', user, 'identity')
