-- Changes a profile, and raises its version if the card has changed.
-- Keys:      the user
-- Arguments: changes to the card as JSON, where null removes a field; other fields and values
-- Result:    1, or 0 if there is no such user
local user, changes = KEYS[1], cjson.decode(ARGV[1])

local stored = redis.call('HGET', user, 'identity')
if not stored then return 0 end

local identity, changed = cjson.decode(stored), false
for field, given in pairs(changes) do
  local value = given ~= cjson.null and given or nil
  changed = changed or identity.card[field] ~= value
  identity.card[field] = value
end
if changed then identity.profileVersion = identity.profileVersion + 1 end
redis.call('HSET', user, 'identity', cjson.encode(identity), unpack(ARGV, 2))
return 1
