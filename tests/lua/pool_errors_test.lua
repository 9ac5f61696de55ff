-- Bad input to pools, and pools that are too large.

local nimber = require "nimber"
local support = require "support"

local raises, same = support.assert_error, support.assert_same

TestArguments = {}

function TestArguments.test_can_i_win_names_the_bad_argument()
  for _, solve in ipairs { nimber.can_i_win, nimber.games.can_i_win } do
    raises("argument", "max", solve)
    for _, max in ipairs { 2.5, -1, "10", {}, math.huge, 0 / 0 } do
      raises("argument", "max", solve, max, 11)
      raises("argument", "max", solve, max, 0)
    end
    raises("argument", "target", solve, 10)
    raises("argument", "target", solve, 10, "11")
    raises("argument", "target", solve, 10, 1.5)
  end
  raises("argument", "second", nimber.can_i_win, 10, 0, { second = 1 })
  same(nimber.can_i_win(10.0, 11.0), false)
end

function TestArguments.test_pool_names_the_bad_field()
  raises("argument", "table", nimber.pool, 10)
  raises("argument", "items", nimber.pool, { target = 3 })
  raises("argument", "target", nimber.pool, { items = 3 })
  local bad = {
    items = { -1, 1.5, "3", { 0 }, { 1, "2" }, { 1.5 }, { 1, nil, 3 }, { 1, a = 2 } },
    target = { 0, "3", 2.5, math.huge },
    copies = { 0, -1, 1.5, "2", -math.huge },
    exact = { 1, "true" },
    misere = { 0 },
    taget = { 3 },
  }
  for field, values in pairs(bad) do
    for _, value in ipairs(values) do
      local spec = { items = 3, target = 3 }
      spec[field] = value
      raises("argument", field, nimber.pool, spec)
    end
  end
end

function TestArguments.test_bad_states()
  local game = nimber.pool { items = 6, target = 10, exact = true }
  raises("state", "7 is not in the pool", game, { 7 })
  raises("state", "-1 is not in the pool", game, { -1 })
  raises("state", "2 is taken 2 times", game, { 2, 1, 2 })
  raises("state", "pass the exact target", game, { 5, 6 })
  for _, state in ipairs { 3, "3", { "3" }, { { 3 } }, { [3] = true } } do
    raises("state", "array of the items taken", game, state)
  end
  local position = game { 6 }
  for _, label in ipairs { 6, 5, 0, "1" } do
    raises("argument", "", position.play, position, label)
  end
end

TestLimits = {}

function TestLimits.test_a_huge_game_says_what_it_needs()
  raises("limit", "PiB of memory", nimber.can_i_win, 60, 1300)
  raises("limit", "needs about", nimber.can_i_win, 1000, 400000)
  raises("limit", "needs about", nimber.can_i_win, 36, 490, { memory = 100 << 20 })
  same(nimber.can_i_win(4, 6), true)
end

function TestLimits.test_too_many_items()
  raises("limit", "10000000", nimber.pool, { items = 10000001, target = 5 })
  raises("limit", "10000000", nimber.can_i_win, 1 << 40, 1 << 41)
end

function TestLimits.test_a_sweep_stops_and_the_game_still_works()
  local start = nimber.games.can_i_win(32, 391)
  raises("limit", "seconds", start.wins, start, { seconds = 0.001 })
  raises("cancelled", "", start.wins, start, {
    progress = function()
      return false
    end,
  })
  same(start:wins(), false)
end
