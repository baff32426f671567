-- Runs a script several times in one command. `run` is that script, and is defined above this text.
-- Keys:      those of every run, one after another
-- Arguments: a JSON array with, for each run, its arguments and then how many keys it has
-- Result:    for each run, its result or its error
local results, nextKey = {}, 1
for index, arguments in ipairs(cjson.decode(ARGV[1])) do
  local count = table.remove(arguments)
  local ok, result = pcall(run, { unpack(KEYS, nextKey, nextKey + count - 1) }, arguments)
  nextKey = nextKey + count
  if not ok then result = { err = type(result) == 'table' and result.err or tostring(result) } end
  -- A nil would end the array. Both reach the caller as null.
  results[index] = result or false
end
return results
