-- Replaces the password or the recovery code, if the secret that was checked still holds.
-- Keys:      the user; their sessions; their devices
-- Arguments: the field of the secret that was checked; its hash; the token hash of the only session to keep, or '*' to
--            keep all; fields and values
-- Result:    1, or 0 if that secret has changed
local user, sessions, devices = KEYS[1], KEYS[2], KEYS[3]
local field, checked, kept = ARGV[1], ARGV[2], ARGV[3]

if redis.call('HGET', user, field) ~= checked then return 0 end
redis.call('HSET', user, unpack(ARGV, 4))
if kept == '*' then return 1 end
for _, tokenHash in ipairs(redis.call('HKEYS', sessions)) do
  if tokenHash ~= kept then
    redis.call('HDEL', sessions, tokenHash)
    redis.call('HDEL', devices, tokenHash)
  end
end
return 1
