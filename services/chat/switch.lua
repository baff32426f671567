-- Turns a field of a hash on or off, unless a later request has already decided it.
-- Keys:      the hash
-- Arguments: the field; 1 or 0; when the request was issued, in microseconds
-- Result:    nothing
local hash = KEYS[1]
local field, value, issuedAt = ARGV[1], ARGV[2], ARGV[3]

local versionField = field .. 'At'
if tonumber(issuedAt) > tonumber(redis.call('HGET', hash, versionField) or 0) then
  redis.call('HSET', hash, field, value, versionField, issuedAt)
end
