-- Adds a grant to an image that exists.
-- Keys:      the owner's images (id to JSON); their grants ('<id> <viewer> <use>', in lexical order)
-- Arguments: the id; the grant
-- Result:    the image as JSON, or nil
local images, grants = KEYS[1], KEYS[2]
local id, grant = ARGV[1], ARGV[2]

local image = redis.call('HGET', images, id)
if image then
  redis.call('ZADD', grants, 0, grant)
end
return image
