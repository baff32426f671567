-- Raises the store's format version, and never lowers it.
-- Keys:      the version
-- Arguments: the version reached
-- Result:    the version that now holds
local key, reached = KEYS[1], tonumber(ARGV[1])

local version = math.max(tonumber(redis.call('GET', key)), reached)
redis.call('SET', key, version)
return version
