-- Finds a person. One who starts to watch has their record touched, so that nobody is swept away while watching.
-- Keys:      the space's cells; its records; its revision
-- Arguments: the user; 1 to touch their record
-- Result:    the space's revision, their cell, and how many share it; or nil if they are not on the map
local cells, records, revisionKey = KEYS[1], KEYS[2], KEYS[3]
local user, touch = ARGV[1], ARGV[2] == '1'

local record = redis.call('HGET', records, user)
if not record then return nil end

local time = redis.call('TIME')
local head, tail, cell = string.match(record, '^(%d+\t%d+\t)%d+(\t%d+\t(%w+).*)$')
if touch then redis.call('HSET', records, user, head .. string.format('%d', time[1] * 1000000 + time[2]) .. tail) end

local score = redis.call('ZSCORE', cells, user)
return { tonumber(redis.call('GET', revisionKey)), cell, redis.call('ZCOUNT', cells, score, score) }
