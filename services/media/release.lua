-- Takes a grant back, if one is named, and forgets the image if it then has none.
-- Keys:      the owner's images (id to JSON); their grants ('<id> <viewer> <use>'); the bytes that the images take
-- Arguments: the id; the grant ('' for none)
-- Result:    1 if the image is gone, so that its files can go too; otherwise 0
local images, grants, usedBytes = KEYS[1], KEYS[2], KEYS[3]
local id, grant = ARGV[1], ARGV[2]

local image = redis.call('HGET', images, id)
if not image then
  return 1
end
if grant ~= '' and redis.call('ZREM', grants, grant) == 0 then
  return 0
end
if redis.call('ZLEXCOUNT', grants, '[' .. id .. ' ', '(' .. id .. '!') > 0 then
  return 0
end
redis.call('HDEL', images, id)
if redis.call('DECRBY', usedBytes, cjson.decode(image).bytes) <= 0 then
  redis.call('DEL', usedBytes)
end
return 1
