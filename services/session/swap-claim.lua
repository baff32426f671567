-- Replaces the claim to a handle, if it is still the one that was seen.
-- Keys:      the claim
-- Arguments: the claim that was seen; the new one. '' stands for none
-- Result:    1, or 0 if it has changed
local claim, seen, new = KEYS[1], ARGV[1], ARGV[2]

if (redis.call('GET', claim) or '') ~= seen then return 0 end
if new == '' then redis.call('DEL', claim) else redis.call('SET', claim, new) end
return 1
