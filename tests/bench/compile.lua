-- Compiled rules against hand-written Lua and C++, on two threads, and the time to compile.

local bench = require "support.bench"
local files = require "support.files"

local cache <close> = files.temporary_directory()

local function options(repeats, directory)
  return { repeats = repeats, environment = { XDG_CACHE_HOME = directory or cache.path } }
end

-- The programs print an answer and the seconds that it took. Returns those of the fastest run.
local function fastest(repeats, run)
  local answer, least = nil, math.huge
  for _ = 1, repeats do
    local seconds
    answer, seconds = run().stdout:match "(%S+)%s+(%S+)"
    least = math.min(least, tonumber(seconds))
  end
  return answer, least
end

local TARGETS = { { "wythoff", 20 }, { "chomp", 20 }, { "can_i_win", 2.1 }, { "squares", 4 } }

for _, case in ipairs(TARGETS) do
  local workload, target = table.unpack(case)
  local answer, ours = fastest(5, function()
    return bench.nimber({ "run", bench.baseline "scripted.lua", workload, "compile" }, options())
  end)
  local expected, theirs = fastest(3, function()
    return bench.run { "lua5.4", bench.baseline "hand_written.lua", workload }
  end)
  assert(answer == expected, workload .. ": the answers differ")
  bench.at_least(workload .. ", times as fast as hand-written Lua", theirs / ours, target)
  if workload == "can_i_win" then
    local textbook = bench.run({ bench.baseline "can_i_win_textbook", 20, 152 }, options(5))
    bench.at_least("can_i_win, times as fast as the textbook C++", textbook.cpu_seconds / ours, 1.7)
  end
end

local CHOMP = [[
  local chomp = nimber.game {
    compile = true,
    moves = function(rows, move)
      for row = 1, #rows do
        for length = row == 1 and 1 or 0, rows[row] - 1 do
          local bitten = {}
          for i = 1, #rows do bitten[i] = i >= row and math.min(rows[i], length) or rows[i] end
          move(bitten, row .. "," .. length + 1)
        end
      end
    end,
  }
]]

local cold = math.huge
for _ = 1, 3 do
  local empty <close> = files.temporary_directory()
  cold = math.min(cold, bench.lua(CHOMP, options(1, empty.path)).seconds)
end
bench.at_most("first compile, with the start of Lua", cold, 1, "s")
bench.lua(CHOMP, options())
local warm = bench.lua(CHOMP, options(10)).seconds
bench.at_most("cached compile, with the start of Lua", 1000 * warm, 20, "ms")

local SEARCH = CHOMP .. "print(chomp { %s }:grundy { threads = %d })"
local runs = {}
for threads = 1, 2 do
  runs[threads] = bench.lua(SEARCH:format(("12, "):rep(11), threads), options())
end
assert(runs[1].stdout == runs[2].stdout, "the threads' answers differ")
bench.note("Grundy value of 11 x 12 Chomp on one thread", runs[1].seconds, "s")
bench.at_least("the same on two threads, times as fast", runs[1].seconds / runs[2].seconds, 1.5)
