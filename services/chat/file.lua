-- Notes another person in a user's own lists.
-- Keys:      the user's partners; their chats; their requests; whom they block; who blocks them
-- Arguments: the other's id; the folder ('chats', 'requests' or ''); the time to list it by; and, unless blocks are
--            to be left as they are, 1 or 0 for each of: the user blocks them, they block the user
-- Result:    how many requests the user now has
local partners, chats, requests, blocking, blockedBy = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local other, folder, atMs, blocks, isBlocked = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]

local function list(key, wanted, ...)
  if wanted then redis.call('ZADD', key, ...) else redis.call('ZREM', key, other) end
end

list(partners, true, 0, other)
list(chats, folder == 'chats', 'GT', atMs, other)
list(requests, folder == 'requests', 'GT', atMs, other)
if blocks then
  local time = redis.call('TIME')
  list(blocking, blocks == '1', 'NX', time[1] * 1000 + math.floor(time[2] / 1000), other)
  list(blockedBy, isBlocked == '1', 0, other)
end
return redis.call('ZCARD', requests)
