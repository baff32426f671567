-- Reads some fields of a conversation together with its last message.
-- Keys:      the conversation
-- Arguments: the fields
-- Result:    their values, and then the last message's JSON or nil
local conversation = KEYS[1]

local values = redis.call('HMGET', conversation, unpack(ARGV))
values[#ARGV + 1] = redis.call('HGET', conversation, redis.call('HGET', conversation, 'seq') or '0')
return values
