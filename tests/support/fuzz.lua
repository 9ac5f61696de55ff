-- Seeded mutation of sample texts. NIMBER_FUZZ_SECONDS makes each run last that long instead of
-- its number of rounds, and NIMBER_FUZZ_SEED picks other inputs.

local system = require "support.system"

local SECONDS = tonumber(os.getenv "NIMBER_FUZZ_SECONDS")
local SEED = tonumber(os.getenv "NIMBER_FUZZ_SEED") or 1
-- A pattern that backtracks over a run this long takes seconds; one pass takes milliseconds.
-- Only a timed run looks for that, since the tests must not depend on the machine's speed.
local LONG_RUN_BYTES, MOST_CPU_SECONDS = 30000, 1.5

local AWKWARD = { "", " ", "\t", "\n", "\r", "\0", "\xFF", "%", "0", "1", "-", ("9"):rep(30) }

local function pick(list)
  return list[math.random(#list)]
end

local function insertion(text, target)
  local kind = math.random(10)
  if kind <= 5 then return pick(target.pieces) end
  if kind <= 7 then return pick(AWKWARD) end
  if kind == 8 then return string.char(math.random(0, 255)) end
  local donor = kind == 9 and text or pick(target.samples)
  local first = math.random(#donor + 1)
  return donor:sub(first, first + math.random(0, 20))
end

local function mutate(target)
  local text = pick(target.samples)
  for _ = 1, math.random(math.random(6)) do
    local at, piece = math.random(#text + 1), insertion(text, target)
    if math.random(400) == 1 then piece = piece:rep(LONG_RUN_BYTES // (#piece + 1)) end
    local removed = math.random(30) == 1 and #text or math.random(0, 1) * math.random(4)
    text = text:sub(1, at - 1) .. piece .. text:sub(at + removed)
  end
  return text
end

-- `target` has a `name`, `samples`, `pieces` to insert, a number of `rounds`, and `try(text)`,
-- which says whether the text was accepted and raises if the reader did something wrong.
-- A run goes on past a fault, and prints one input for each kind.
return function(target)
  math.randomseed(SEED)
  local deadline = SECONDS and system.now() + SECONDS
  local tried, accepted, faults = 0, 0, {}
  while deadline and system.now() < deadline or not deadline and tried < target.rounds do
    local text, started = mutate(target), os.clock()
    local ok, result = pcall(target.try, text)
    local is_slow = deadline and os.clock() - started > MOST_CPU_SECONDS
    local fault = not ok and tostring(result) or is_slow and "too slow"
    local kind = fault and fault:sub(1, 80)
    if kind and not faults[kind] then
      faults[kind] = true
      print(("%s, input %d: %s\n%q"):format(target.name, tried + 1, fault, text:sub(1, 2000)))
      io.flush()
    end
    tried, accepted = tried + 1, accepted + (ok and result and 1 or 0)
  end
  print(("%s: %d inputs, %d accepted"):format(target.name, tried, accepted))
  assert(next(faults) == nil, "the inputs printed above were mishandled")
  assert(accepted > 0 and accepted < tried, "the mutations reach only one verdict")
end
