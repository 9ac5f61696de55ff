-- Partisan values from compiled rules, against the textbook's time for Can I Win. The targets stand
-- for 4 and 3 times the speed of CGSuite's engine, and twice that of cgt-tools.

local bench = require "support.bench"

local T = bench.run({ bench.baseline "can_i_win_textbook", 20 }).seconds

for _, case in ipairs {
  { "domineering", 5, 6, "-3/2", 11 },
  { "snort", 4, 4, "0", 20 },
  { "toads", 5, 4, "*", 60 },
} do
  local name, a, b, expected, target = table.unpack(case)
  local command =
    { "run", "--compile", "--memory", "1G", bench.baseline "partisan.lua", name, a, b }
  local value, seconds = bench.nimber(command, { repeats = 2 }).stdout:match "(%S+)%s+(%S+)"
  assert(value == expected, name .. " has the value " .. value)
  local title = ("%s %d %d, times as fast as T"):format(name, a, b)
  bench.at_least(title, T / tonumber(seconds), target)
end
