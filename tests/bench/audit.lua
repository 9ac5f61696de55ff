-- What the checks that run unasked add to a long search, against the same rules without them.

local bench = require "support.bench"

local PRELUDE = [[
  local core = require "nimber.core"
  local function sorted(heaps)
    table.sort(heaps)
    return heaps
  end
  local function three_heaps(heaps, move)
    for index, size in ipairs(heaps) do
      for take = 1, math.min(size, 3) do
        heaps[index] = size - take
        if move(heaps) then return end
      end
      heaps[index] = size
    end
  end
  local function cut_a_row(rows, move)
    for index, size in ipairs(rows) do
      for left = 0, size - 2 do
        local after = { table.unpack(rows) }
        after[index], after[#rows + 1] = left, size - 2 - left
        move(after)
      end
    end
  end
  local function apart(rows)
    local parts = {}
    for _, size in ipairs(rows) do parts[#parts + 1] = { size } end
    return parts
  end
  local function squares(n, move)
    for root = 1, math.min(math.floor(math.sqrt(n)), 8) do move(n - root * root) end
  end
]]

local WORKLOADS = {
  { "moves alone", "moves = squares", "1500000" },
  { "normalize", "moves = three_heaps, normalize = sorted", "{ 110, 110, 110 }" },
  { "split", "moves = cut_a_row, split = apart", "{ 1500 }" },
  { "normalize, compiled", "moves = three_heaps, normalize = sorted", "{ 190, 190, 190 }", 1 },
  { "normalize, on 2 threads", "moves = three_heaps, normalize = sorted", "{ 190, 190, 190 }", 2 },
}

local QUERY = [[
  local game = core.game { %s, is_trusted = %s }
  local threads = %s
  if threads then require "nimber.compile"(game, {}) end
  local started = os.clock()
  print(game(%s):grundy { threads = threads }, os.clock() - started)
]]

-- The two take turns, so that a slow spell of the machine falls on both.
for _, workload in ipairs(WORKLOADS) do
  local name, rules, state, threads = table.unpack(workload)
  local seconds, answers = { [true] = math.huge, [false] = math.huge }, {}
  for round = 1, 10 do
    local is_trusted = round % 2 == 0
    local source = PRELUDE .. QUERY:format(rules, is_trusted, threads, state)
    local answer, taken = bench.lua(source).stdout:match "(%S+)%s+(%S+)"
    answers[is_trusted], seconds[is_trusted] =
      answer, math.min(seconds[is_trusted], tonumber(taken))
  end
  assert(answers[true] == answers[false], name .. ": the answers differ")
  bench.at_most(
    name .. ", checks' share of time",
    100 * (seconds[false] / seconds[true] - 1),
    3,
    "%"
  )
end
