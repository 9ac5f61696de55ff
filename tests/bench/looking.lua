-- What it costs to look, before each query, whether the rules have changed.

local bench = require "support.bench"

local PROGRAM = [[
  MAX = 3
  local takes, weights = { 1, 3, 4 }, {}
  for index = 1, 1e5 do weights[index] = 1 end
  local game = nimber.game { fixed = %s, moves = function(n, move) %s end }
  local started = os.clock()
  %s
  print(os.clock() - started)]]

-- The two take turns, so that a slow spell of the machine falls on both.
local function against_fixed(rule, work)
  local least = { [false] = math.huge, [true] = math.huge }
  for _ = 1, 5 do
    for is_fixed, seconds in pairs(least) do
      local result = bench.lua(PROGRAM:format(is_fixed, rule, work))
      least[is_fixed] = math.min(seconds, tonumber(result.stdout))
    end
  end
  return least[false] / least[true]
end

local KNOWN = "for _ = 1, 2e6 do game(20):outcome() end"
bench.at_most(
  "a known position of a small rule, times that with fixed = true",
  against_fixed("for take = 1, math.min(n, MAX) do move(n - take, take) end", KNOWN),
  1.5
)
bench.note(
  "the same for a rule with a table of three",
  against_fixed("for _, take in ipairs(takes) do if take <= n then move(n - take) end end", KNOWN)
)
bench.at_most(
  "a table of 100,000 rows of a rule with as many entries, the same",
  against_fixed("if n > 0 then move(n - weights[n]) end", 'nimber.table(game, "1..100000")'),
  1.5
)
