-- Checks a session and renews it, in one step so that a renewal cannot bring back one that has just ended.
-- Keys:      the user; their sessions; their devices
-- Arguments: the token's hash; the time, a session's lifetime, and the age at which it is renewed, in milliseconds
-- Result:    the identity as JSON, or nil without a live session
local user, sessions, devices = KEYS[1], KEYS[2], KEYS[3]
local tokenHash, nowMs, lifetimeMs, renewAfterMs = ARGV[1], ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])

local usedAtMs = redis.call('HGET', sessions, tokenHash)
if not usedAtMs then return nil end

local idleMs = tonumber(nowMs) - tonumber(usedAtMs)
if idleMs > lifetimeMs then
  redis.call('HDEL', sessions, tokenHash)
  redis.call('HDEL', devices, tokenHash)
  return nil
end
if idleMs > renewAfterMs then
  redis.call('HSET', sessions, tokenHash, nowMs)
end
return redis.call('HGET', user, 'identity')
