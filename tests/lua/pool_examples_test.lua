-- The examples about Can I Win print what they should.
-- sanitizers: off

local support = require "support"

local function check(name, expected)
  local result = support.run(
    { support.lua, "examples/" .. name },
    { environment = { LUA_CPATH_5_4 = "build/?.so;;" } }
  )
  support.assert_same(result.stderr, "")
  support.assert_same(result.stdout, expected)
end

TestExamples = {}

function TestExamples.test_built_in()
  check(
    "can_i_win.lua",
    [[
Can the first player win with max 10 and target 11?	false
max 4, target 6: the first player wins by picking 1
max 10, target 25: the first player wins by picking 1 or 7
max 20, target 210: the second player wins
max 32, target 390: the first player wins by picking 27 or 29 or 30
]]
  )
end

function TestExamples.test_rule()
  check(
    "can_i_win_rule.lua",
    [[
max 10, target 11: a loss
max 10, target 25: pick 1
max 10, target 40: a loss
]]
  )
end

function TestExamples.test_variant()
  check(
    "thirty_one.lua",
    [[
Winning first cards: 1, 2, 5
With endless cards: 3
Winning replies to a 3: 3, 4
]]
  )
end
