-- Can I Win against the textbook solution, whose time for all 210 targets of max 20 is T.

local bench = require "support.bench"
local nimber = require "nimber"

local function row(max)
  local outcomes = {}
  for target = 1, max * (max + 1) // 2 do
    outcomes[target] = nimber.can_i_win(max, target) and "W" or "."
  end
  return table.concat(outcomes)
end

local function solve(max, target, threads)
  local source = "print(nimber.can_i_win(%d, %d, { threads = %d }))"
  return bench.lua(source:format(max, target, threads))
end

local textbook = bench.run { bench.baseline "can_i_win_textbook", 20 }
local T = textbook.seconds
bench.note("T, the textbook on all 210 targets of max 20", T, "s")

local seconds, outcomes = bench.time(function()
  return row(20)
end, 100)
assert(outcomes .. "\n" == textbook.stdout, "the textbook disagrees")
bench.at_least("max 20, all 210 targets, one thread: T over the time", T / seconds, 3000)

seconds = bench.time(function()
  return row(28)
end, 3)
bench.at_least("max 28, all 406 targets, one thread: T over the time", T / seconds, 8)

local cores = math.tointeger(tonumber(bench.run({ "getconf", "_NPROCESSORS_ONLN" }).stdout))
local large = solve(36, 490, cores)
bench.at_most("max 36, target 490, all cores: the time over T", large.seconds / T, 2)
bench.at_most("max 36, target 490: peak memory", large.peak_bytes / bench.GiB, 3.5, "GiB")

local best = { math.huge, math.huge }
for _ = 1, 9 do
  for threads = 1, 2 do
    best[threads] = math.min(best[threads], solve(34, 440, threads).seconds)
  end
end
bench.at_least("max 34, target 440: two threads' speed over one's", best[1] / best[2], 1.6)

bench.run { "make", "build/bench/pool_kernels" }
local report = bench.run({ "build/bench/pool_kernels" }).stdout
for name, unit, figure in report:gmatch "([^\t\n]+)\t([^\t]+)\t([^\n]+)" do
  bench.note(name, tonumber(figure), unit)
end
