-- Opens one more session, if the proof that was checked still holds. Past the most allowed, the idlest one ends.
-- Keys:      the user; their sessions; their devices
-- Arguments: the kind of proof, 'password' or 'session'; that password's or token's hash; the new token's hash; the
--            time in milliseconds; the device as JSON; the most sessions allowed
-- Result:    1, or 0 if the password has changed or the vouching session has ended
local user, sessions, devices = KEYS[1], KEYS[2], KEYS[3]
local kind, proof, tokenHash, nowMs, device, most = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5], tonumber(ARGV[6])

if kind == 'password' and redis.call('HGET', user, 'password') ~= proof then return 0 end
if kind == 'session' and redis.call('HEXISTS', sessions, proof) == 0 then return 0 end

local all = redis.call('HGETALL', sessions)
if #all / 2 >= most then
  local idlest, idlestAtMs = nil, math.huge
  for index = 1, #all, 2 do
    local usedAtMs = tonumber(all[index + 1])
    if usedAtMs < idlestAtMs and all[index] ~= proof then idlest, idlestAtMs = all[index], usedAtMs end
  end
  redis.call('HDEL', sessions, idlest)
  redis.call('HDEL', devices, idlest)
end
redis.call('HSET', sessions, tokenHash, nowMs)
redis.call('HSET', devices, tokenHash, device)
return 1
