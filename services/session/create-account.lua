-- Gives a guest, or a user who is made here, a handle and a password. This is the commit point of a handle's claim.
-- Keys:      the user; their sessions; their devices; the mark that voids this claim
-- Arguments: a new user's identity as JSON, or '' for a guest; the session's token hash; the time in milliseconds; a
--            new user's device as JSON; the name; fields and values
-- Result:    'done', or the reason to refuse: 'handle_taken', 'no_session' or 'already_account'
local user, sessions, devices, void = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local stored, tokenHash, nowMs, device, name = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]

if redis.call('EXISTS', void) == 1 then return 'handle_taken' end
if stored == '' then
  if redis.call('HEXISTS', sessions, tokenHash) == 0 then return 'no_session' end
  if redis.call('HEXISTS', user, 'handleKey') == 1 then return 'already_account' end
  stored = redis.call('HGET', user, 'identity')
else
  redis.call('HSET', user, 'createdAt', nowMs)
  redis.call('HSET', sessions, tokenHash, nowMs)
  redis.call('HSET', devices, tokenHash, device)
end

local identity = cjson.decode(stored)
identity.guest = false
if identity.card.name ~= name then
  identity.card.name = name
  identity.profileVersion = identity.profileVersion + 1
end
redis.call('HSET', user, 'identity', cjson.encode(identity), unpack(ARGV, 6))
return 'done'
