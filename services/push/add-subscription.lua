-- Gives a session its subscription. Removes any other for the same browser, and the oldest of one too many.
-- Keys:      the user's subscriptions (session to JSON, which holds `browser` and `at`)
-- Arguments: the session; the JSON; the most that a user may have; the key's lifetime in milliseconds
-- Result:    the JSON of each subscription that was replaced or removed
local subscriptions = KEYS[1]
local session, json, most, lifetimeMs = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]

local browser = cjson.decode(json).browser
local others, removed = {}, {}
local function remove(entry)
  redis.call('HDEL', subscriptions, entry.session)
  table.insert(removed, entry.json)
end

for _, stored in ipairs(redis.call('HVALS', subscriptions)) do
  local entry = cjson.decode(stored)
  entry.json = stored
  if entry.session == session or entry.browser == browser then remove(entry) else table.insert(others, entry) end
end
table.sort(others, function(a, b) return a.at > b.at end)
for index = most, #others do remove(others[index]) end

redis.call('HSET', subscriptions, session, json)
redis.call('PEXPIRE', subscriptions, lifetimeMs)
return removed
