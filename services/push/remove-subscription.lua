-- Removes a session's subscription, unless the session has subscribed with another browser since it was read.
-- Keys:      the user's subscriptions
-- Arguments: the session; the browser
-- Result:    nothing
local subscriptions = KEYS[1]
local session, browser = ARGV[1], ARGV[2]

local stored = redis.call('HGET', subscriptions, session)
if stored and cjson.decode(stored).browser == browser then redis.call('HDEL', subscriptions, session) end
