-- Checks consent, numbers a message and stores it, once for each client id.
-- Keys:      the conversation
-- Arguments: the sender's side (0 or 1); the client id as JSON; the message's JSON after its seq; the time in
--            milliseconds; the standing that has been prepared for, or ''; 1 with a photo; the seq that it answers, or 0;
--            how many texts may come before consent
-- Result:    {'stored', standing, seq}, {'repeat', standing, the first message's JSON}, {'prepare', standing},
--            or {the reason for a refusal}
-- The standing is 'first', 'request' or 'declined' before consent; 'accepting' for the reply that gives it; and then
-- 'open', or 'muted' where the recipient wants no notifications.
local conversation = KEYS[1]
local me, clientId, rest, nowMs, prepared = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local hasPhoto, replyTo, requestTexts = ARGV[6] == '1', tonumber(ARGV[7]), tonumber(ARGV[8])
local them = me == '0' and '1' or '0'

-- Both inboxes are written before a message, but only this often. Their order may lag by as much.
local HINT_LIFETIME_MS = 30000

local clientField = 'c' .. me .. clientId
local seq, opener, accepted, declined, hintedAtMs, iBlock, theyBlock, iAmGone, theyAreGone, muted, earlier = unpack(
  redis.call('HMGET', conversation, 'seq', 'opener', 'accepted', 'declined', 'hintedAt', 'blocks' .. me,
    'blocks' .. them, 'gone' .. me, 'gone' .. them, 'muted' .. them, clientField))
seq = tonumber(seq or 0)

if iBlock == '1' then return { 'you_blocked' } end
if theyBlock == '1' or iAmGone or theyAreGone then return { 'no_such_person' } end

local standing
if accepted then standing = muted == '1' and 'muted' or 'open'
elseif not opener then standing = 'first'
elseif opener == them then standing = 'accepting'
else standing = declined and 'declined' or 'request' end

if earlier then return { 'repeat', standing, redis.call('HGET', conversation, earlier) } end

local consented = accepted or standing == 'accepting'
if not consented and (hasPhoto or seq >= requestTexts) then return { 'awaiting_consent' } end
if replyTo > seq then return { 'no_such_message' } end

local hinted = accepted and tonumber(nowMs) - tonumber(hintedAtMs or 0) < HINT_LIFETIME_MS
if prepared ~= standing and (hasPhoto or not hinted) then return { 'prepare', standing } end

seq = seq + 1
local number = string.format('%d', seq)
redis.call('HSET', conversation, 'seq', number, 'read' .. me, number, clientField, number, number,
  '{"seq":' .. number .. rest)
if prepared == standing then
  redis.call('HSET', conversation, 'hintedAt', nowMs, 'opener', opener or me)
  if standing == 'accepting' then redis.call('HSET', conversation, 'accepted', 1) end
end
return { 'stored', standing, seq }
