-- Takes a person off the map, because they hide or because they have gone.
-- Keys:      the space's cells; its records; its revision; the mark of this person's last hiding
-- Arguments: the user; the version of the choice to hide, or ''; for someone gone, the time in microseconds since
--            which they must not have been touched, or ''
-- Result:    the revision, and the cell that they were in ('' if nothing was removed)
local cells, records, revisionKey, hiddenMark = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local user, hiddenVersion, goneSince = ARGV[1], ARGV[2], ARGV[3]

-- The mark stops a move that read the choice just before it changed. Any such move expires long before the mark does.
local MARK_SECONDS = 60

local time = redis.call('TIME')
local revision = math.max(time[1] * 1000000 + time[2], tonumber(redis.call('GET', revisionKey) or 0) + 1)
redis.call('SET', revisionKey, string.format('%d', revision))
if hiddenVersion ~= '' and tonumber(hiddenVersion) > tonumber(redis.call('GET', hiddenMark) or 0) then
  redis.call('SET', hiddenMark, hiddenVersion, 'EX', MARK_SECONDS)
end

local record = redis.call('HGET', records, user)
if not record then return { revision, '' } end
local touchedAt, cell = string.match(record, '^%d+\t%d+\t(%d+)\t%d+\t(%w+)')
if goneSince ~= '' and tonumber(touchedAt) > tonumber(goneSince) then return { revision, '' } end

redis.call('ZREM', cells, user)
redis.call('HDEL', records, user)
return { revision, cell }
