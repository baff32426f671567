-- Records whether a user hides and how precisely they show, unless a later choice stands. Holds no cell.
-- Keys:      the user's choice
-- Arguments: when it was made, in microseconds; 1 to hide or 0; the precision ('' keeps it)
-- Result:    the choice that now holds (its time, 1 or 0, its precision or nil); 1 if this call changed it
local choice = KEYS[1]
local issuedAt, hidden, precision = ARGV[1], ARGV[2], ARGV[3]

local before = redis.call('HMGET', choice, 'version', 'hidden', 'precision')
if precision == '' then precision = before[3] end

local later = tonumber(before[1] or 0) >= tonumber(issuedAt)
-- Showing again as before is the common case, and writes nothing. Hiding again must still beat older requests.
local same = hidden == before[2] and precision == before[3]
if later or (same and hidden == '0') then return { before[1], before[2], before[3], 0 } end

redis.call('HSET', choice, 'version', issuedAt, 'hidden', hidden)
if precision then redis.call('HSET', choice, 'precision', precision) end
return { issuedAt, hidden, precision, same and 0 or 1 }
