-- Forgets whose a browser is, unless another session has taken it over.
-- Keys:      the browser's holder
-- Arguments: the session that lets go
-- Result:    nothing
local holder, session = KEYS[1], ARGV[1]

if redis.call('GET', holder) == session then redis.call('DEL', holder) end
