-- Records an image, if its owner has room for it.
-- Keys:      the owner's images (id to JSON); the bytes that they take
-- Arguments: the id; the image as JSON; the most bytes allowed (0 for no limit)
-- Result:    1, or 0 if there is no room
local images, usedBytes = KEYS[1], KEYS[2]
local id, image, maxBytes = ARGV[1], ARGV[2], tonumber(ARGV[3])

local bytes = cjson.decode(image).bytes
if maxBytes > 0 and tonumber(redis.call('GET', usedBytes) or 0) + bytes > maxBytes then
  return 0
end
redis.call('HSET', images, id, image)
redis.call('INCRBY', usedBytes, bytes)
return 1
