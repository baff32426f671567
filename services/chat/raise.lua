-- Moves a mark in a conversation forward, and never back or past the last message.
-- Keys:      the conversation
-- Arguments: the mark's field; the seq
-- Result:    1 if it moved, otherwise 0
local conversation = KEYS[1]
local field, wanted = ARGV[1], tonumber(ARGV[2])

local last, mark = unpack(redis.call('HMGET', conversation, 'seq', field))
local seq = math.min(wanted, tonumber(last or 0))
if seq <= tonumber(mark or 0) then return 0 end
redis.call('HSET', conversation, field, string.format('%d', seq))
return 1
