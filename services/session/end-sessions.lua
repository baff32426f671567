-- Ends sessions, and buries the user if asked to, or if they are a guest with no way back. This is deletion's commit
-- point: the profile goes with the sessions, and the grave is what lets erasure begin.
-- Keys:      the user; their sessions; their devices; their grave
-- Arguments: a token's hash, or '' for all; 'bury' or ''; the time and a session's lifetime, in milliseconds
-- Result:    1 if there is a grave, otherwise 0
local user, sessions, devices, grave = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local tokenHash, bury, nowMs, lifetimeMs = ARGV[1], ARGV[2] == 'bury', ARGV[3], tonumber(ARGV[4])

local stored, handleKey = unpack(redis.call('HMGET', user, 'identity', 'handleKey'))
if not stored then return redis.call('EXISTS', grave) end
local identity = cjson.decode(stored)

if tokenHash == '' then
  redis.call('DEL', sessions, devices)
else
  redis.call('HDEL', sessions, tokenHash)
  redis.call('HDEL', devices, tokenHash)
end

local canReturn = not identity.guest
for _, usedAtMs in ipairs(redis.call('HVALS', sessions)) do
  if tonumber(nowMs) - tonumber(usedAtMs) <= lifetimeMs then canReturn = true end
end
if canReturn and not bury then return 0 end

redis.call('DEL', user, sessions, devices)
redis.call('HSET', grave, 'atMs', nowMs, 'space', identity.space, 'handleKey', handleKey or '')
return 1
