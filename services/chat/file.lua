-- Files a conversation in one of a user's folders, or in neither.
-- Keys:      the user's partners; their chats; their requests
-- Arguments: the other person's id; the folder ('chats', 'requests' or ''); the time to list it by
-- Result:    nothing
local partners, folders = KEYS[1], { chats = KEYS[2], requests = KEYS[3] }
local other, folder, atMs = ARGV[1], ARGV[2], ARGV[3]

redis.call('ZADD', partners, 0, other)
for name, key in pairs(folders) do
  if name == folder then redis.call('ZADD', key, 'GT', atMs, other) else redis.call('ZREM', key, other) end
end
