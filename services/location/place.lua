-- Puts a person in a cell, unless they have hidden since or a later request has placed them.
-- Keys:      the space's cells (a sorted set); its records; its revision; the mark of this person's last hiding
-- Arguments: the user; the cell; its score; when the request was issued; the version of the choice that allows it;
--            that choice's precision; the profile's version; the card; when the request expires, in milliseconds
-- Result:    {'expired'}, {'hidden'}, or {'placed', revision, record, the cell before or '', how many share the cell}.
--            The revision is 0 where others see no change.
-- A record is: revision, issued at, touched at, profile version, cell, card, parted by tabs.
local cells, records, revisionKey, hiddenMark = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local user, cell, score, issuedAt = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local choiceVersion, precision = tonumber(ARGV[5]), tonumber(ARGV[6])
local profileVersion, card, expiresAtMs = ARGV[7], ARGV[8], tonumber(ARGV[9])

local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
if now > expiresAtMs * 1000 then return { 'expired' } end
if tonumber(redis.call('GET', hiddenMark) or 0) > choiceVersion then return { 'hidden' } end

local before = redis.call('HGET', records, user) or '0\t0\t0\t0\t\t'
local revision, wasIssuedAt, wasProfileVersion, wasCell, wasCard =
  string.match(before, '^(%d+)\t(%d+)\t%d+\t(%d+)\t(%w*)\t(.*)$')

if tonumber(wasIssuedAt) > tonumber(issuedAt) then
  issuedAt = wasIssuedAt
  -- A cell that is finer than the choice gives way, however late it was set.
  if #wasCell <= precision then cell, score = wasCell, redis.call('ZSCORE', cells, user) end
end
if tonumber(wasProfileVersion) > tonumber(profileVersion) then profileVersion, card = wasProfileVersion, wasCard end

local changed = cell ~= wasCell or card ~= wasCard
if changed then
  revision = string.format('%d', math.max(now, tonumber(redis.call('GET', revisionKey) or 0) + 1))
  redis.call('SET', revisionKey, revision)
  redis.call('ZADD', cells, score, user)
end
local record = table.concat({ revision, issuedAt, string.format('%d', now), profileVersion, cell, card }, '\t')
redis.call('HSET', records, user, record)
return { 'placed', changed and tonumber(revision) or 0, record, wasCell, redis.call('ZCOUNT', cells, score, score) }
