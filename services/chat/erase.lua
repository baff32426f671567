-- Erases the next stretch of what one person wrote in a conversation. Their messages keep their places, emptied, so
-- that the other person's own stay whole. A conversation in which nobody else wrote goes altogether.
-- Keys:      the conversation
-- Arguments: the person's side (0 or 1); their id; how many messages to go through
-- Result:    'removed' if the conversation is no more, 'done', or 'more'
local conversation = KEYS[1]
local me, user, count = ARGV[1], ARGV[2], tonumber(ARGV[3])
local them = me == '0' and '1' or '0'

local seq, opener, accepted, theyAreGone, erased = unpack(
  redis.call('HMGET', conversation, 'seq', 'opener', 'accepted', 'gone' .. them, 'erased' .. me))
if theyAreGone or not (accepted or opener == them) then
  redis.call('UNLINK', conversation)
  return 'removed'
end

local last = math.min(tonumber(seq), tonumber(erased or 0) + count)
for number = tonumber(erased or 0) + 1, last do
  -- Inside a JSON string every quote is escaped, so no text can imitate these fields.
  local head, from, clientId = string.match(redis.call('HGET', conversation, number),
    '^({"seq":%d+,"from":"([^"]+)","to":"[^"]+","at":%d+),"clientId":(".-"),"text":')
  if from == user then
    redis.call('HSET', conversation, number, head .. ',"clientId":"","text":"","deleted":true}')
    redis.call('HDEL', conversation, 'c' .. me .. clientId)
  end
end
redis.call('HSET', conversation, 'gone' .. me, 1, 'erased' .. me, last, 'blocks0', 0, 'blocks1', 0)
return last < tonumber(seq) and 'more' or 'done'
