-- Plain Lua rules, compiled, against the alpha-beta and the loops that one would write in C++.
-- With MCGS set to the path of that solver's program, Clobber is measured against it.

local bench = require "support.bench"
local files = require "support.files"

local RULES = files.read(bench.baseline "hard_games.lua")

-- The rules stay as they are. Only their limits are replaced.
local function ours(workload, limits, options)
  local source = limits and RULES:gsub("{ threads = 1, memory = 1 << 30 }", limits) or RULES
  return bench.lua(("arg = { %q, 'compile' } %s"):format(workload, source), options)
end

local function answer_of(result)
  return result.stdout:match "%S+"
end

-- Domineering is over so soon that one run says little, so every side takes the best of several.
ours "domineering"
for _, case in ipairs { { "connect_four", 2 }, { "domineering", 2, 5 }, { "kings_walk", 1.5 } } do
  local name, target, options = case[1], case[2], { repeats = case[3] }
  local small = ours(name, "{ threads = 1, memory = 64 << 20 }", options)
  local theirs = bench.run({ bench.baseline "hard_games", name }, options)
  local one = ours(name, nil, options)
  local two = ours(name, "{ threads = 2, memory = 1 << 30 }", options)
  for _, result in ipairs { one, small, two } do
    assert(answer_of(result) == answer_of(theirs), name .. ": the answers differ")
  end
  bench.at_least(name .. ", times as fast as the C++", theirs.seconds / one.seconds, target)
  bench.at_most(name .. " within 64 MiB, times as long", small.seconds / one.seconds, 3)
  bench.at_least(name .. " on two threads, times as fast", one.seconds / two.seconds, 1.5)
end

for _, name in ipairs { "dots_and_boxes", "either_end" } do
  ours(name)
  local theirs = bench.run({ bench.baseline "hard_games", name }, { repeats = 2 })
  local one = ours(name, nil, { repeats = 2 })
  assert(answer_of(one) == answer_of(theirs), name .. ": the answers differ")
  bench.at_least(name .. ", times as fast as the C++", theirs.seconds / one.seconds, 0.5)
  bench.at_most(name .. ", times its peak memory", one.peak_bytes / theirs.peak_bytes, 1.5)
end

local clobber, peer = ours "clobber", os.getenv "MCGS"
assert(answer_of(clobber) == "1")
if peer then
  local case = "[impartial clobber] XOXOXOX|OXOXOXO|XOXOXOX {N}"
  local theirs = bench.run { peer, "--no-use-db", "--test-timeout", "0", case }
  bench.at_least("clobber, times as fast as MCGS", theirs.seconds / clobber.seconds, 4)
else
  bench.note("clobber, without MCGS to compare with", clobber.seconds, "s")
end

local CHEAP = [[
  local game = nimber.game(function(n, move) if n > 0 then move(n - 1) end end)
  local started = os.clock()
  for _ = 1, 5e6 do %s end
  print(os.clock() - started)]]
local function seconds_of(statement)
  return tonumber(bench.lua(CHEAP:format(statement), { repeats = 3 }).stdout)
end
local ratio = seconds_of "game(5):wins()" / seconds_of "local _ = { 1, 2 }"
bench.at_most("a query on a known position, times making a small table", ratio, 4)
