-- Reads everyone in a range of the map as of one moment.
-- Keys:      the space's cells; its records; its revision
-- Arguments: the lowest score, and the first that is too high
-- Result:    the space's revision, and a flat list of user, record, user, record...
local cells, records, revisionKey = KEYS[1], KEYS[2], KEYS[3]
local from, to = ARGV[1], ARGV[2]

local found = {}
for _, user in ipairs(redis.call('ZRANGEBYSCORE', cells, from, '(' .. to)) do
  found[#found + 1] = user
  found[#found + 1] = redis.call('HGET', records, user)
end
-- An emptied Redis has no revision, and every later change will be numbered by a later time than this.
local time = redis.call('TIME')
return { tonumber(redis.call('GET', revisionKey)) or time[1] * 1000000 + time[2] - 1, found }
