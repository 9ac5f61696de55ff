-- Rules written in Lua against the memoised functions that one would write by hand.

local bench = require "support.bench"

local function faster(best, result)
  local answer, seconds = result.stdout:match "(%S+)%s+(%S+)"
  result.answer, result.work_seconds = answer, tonumber(seconds)
  return best and best.work_seconds < result.work_seconds and best or result
end

-- The two take turns, so that a slow spell of the machine falls on both.
local function run_both(workload)
  local ours, theirs
  for _ = 1, 4 do
    ours = faster(ours, bench.nimber { "run", bench.baseline "scripted.lua", workload })
    theirs = faster(theirs, bench.run { "lua5.4", bench.baseline "hand_written.lua", workload })
  end
  assert(ours.answer == theirs.answer, workload .. ": the answers differ")
  return ours, theirs
end

-- The rule alone, on every position, with a `move` that does nothing: no engine can beat that.
local WYTHOFF_RULE = [[
  local move = rawlen
  for a = 0, 200 do
    for b = 0, 200 do
      for take = 1, a do move { a - take, b } end
      for take = 1, b do move { a, b - take } end
      for take = 1, math.min(a, b) do move { a - take, b - take } end
    end
  end]]

-- Most of the time is the rule's own, which no engine can save.
local TARGETS = { { "wythoff", 1.5 }, { "chomp", 1.8 }, { "can_i_win", 0.8 }, { "squares", 0.8 } }

for _, case in ipairs(TARGETS) do
  local workload, target = table.unpack(case)
  local ours, theirs = run_both(workload)
  local name = workload .. ", times as fast as hand-written Lua"
  bench.at_least(name, theirs.work_seconds / ours.work_seconds, target)
  if workload == "wythoff" then
    local rule = bench.lua(WYTHOFF_RULE, { repeats = 3 })
    bench.note(
      "wythoff, the same for its rule with no engine",
      theirs.work_seconds / rule.cpu_seconds
    )
  elseif workload == "can_i_win" then
    bench.at_most("can_i_win, share of its peak memory", ours.peak_bytes / theirs.peak_bytes, 0.5)
  end
end

-- Each game is solved at a size n and at one with ten times the positions.
local GROWTH = {
  { "take 1..3", 200000, 10, "for t = 1, math.min(3, s) do move(s - t) end", "N" },
  { "squares", 20000, 10 ^ 1.5, "for r = 1, math.sqrt(s) // 1 do move(s - r * r) end", "N" },
  {
    "a grid",
    4000,
    10,
    "if s[1] > 0 then move { s[1] - 1, s[2] } end if s[2] > 0 then move { s[1], s[2] - 1 } end",
    "{ N, 49 }",
  },
}

for _, case in ipairs(GROWTH) do
  local name, size, more_moves, rule, state = table.unpack(case)
  local runs = {}
  for i, n in ipairs { size, 10 * size } do
    local source = "nimber.game(function(s, move) %s end)(%s):grundy()"
    runs[i] = bench.lua(source:format(rule, (state:gsub("N", n))), { repeats = 2 })
  end
  local time = runs[2].cpu_seconds / runs[1].cpu_seconds
  bench.note(name .. " at ten times the size, growth of time per move", time / more_moves)
  local memory = runs[2].peak_bytes / runs[1].peak_bytes
  bench.note(name .. " at ten times the size, growth of memory per position", memory / 10)
end
