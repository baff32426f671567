-- Makes a user unless they exist, and opens a session for them.
-- Keys:      the user; their sessions; their devices
-- Arguments: the token's hash ('' for no session); the time in milliseconds; the device as JSON; fields and values
-- Result:    the identity that is stored
local user, sessions, devices = KEYS[1], KEYS[2], KEYS[3]
local tokenHash, nowMs, device = ARGV[1], ARGV[2], ARGV[3]

if redis.call('EXISTS', user) == 0 then
  redis.call('HSET', user, 'createdAt', nowMs, unpack(ARGV, 4))
end
if tokenHash ~= '' then
  redis.call('HSET', sessions, tokenHash, nowMs)
  redis.call('HSET', devices, tokenHash, device)
end
return redis.call('HGET', user, 'identity')
