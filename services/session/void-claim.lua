-- Settles a claim to a handle: either it has been committed, or from now on it cannot be.
-- Keys:      the claimant; their grave; the mark that voids their claim
-- Arguments: the handle's key; for how many seconds to keep the mark
-- Result:    1 if the claim is void, or 0 if the claimant has the handle
local user, grave, void = KEYS[1], KEYS[2], KEYS[3]
local handleKey, seconds = ARGV[1], ARGV[2]

if redis.call('HGET', user, 'handleKey') == handleKey then return 0 end
-- A deleted user can commit nothing, and a mark would keep their id in the store.
if redis.call('EXISTS', grave) == 0 then redis.call('SET', void, '', 'EX', seconds) end
return 1
