-- Takes a job off the queue and notes that Redis's files are due a rewrite, so that neither happens alone.
-- Keys:      the queue; the state of purging
-- Arguments: the job
local queue, purge, job = KEYS[1], KEYS[2], ARGV[1]

redis.call('ZREM', queue, job)
redis.call('HINCRBY', purge, 'erased', 1)
