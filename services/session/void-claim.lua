-- Settles a claim to a handle: either it has been committed, or from now on it cannot be.
-- Keys:      the claimant; the mark that voids their claim
-- Arguments: the handle's key; for how many seconds to keep the mark
-- Result:    1 if the claim is void, or 0 if the claimant has the handle
local user, void = KEYS[1], KEYS[2]
local handleKey, seconds = ARGV[1], ARGV[2]

if redis.call('HGET', user, 'handleKey') == handleKey then return 0 end
redis.call('SET', void, '', 'EX', seconds)
return 1
