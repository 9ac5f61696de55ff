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

local function no_sevens(total)
  return total % 7 ~= 0
end

local function multiples(count, unit)
  local items = {}
  for index = 1, count do
    items[index] = index * unit
  end
  return items
end

-- Without a refusal, the search would reach this limit.
local BRIEFLY = { positions = 200000 }

function TestLimits.test_a_pool_that_no_sweep_takes_is_refused_too()
  for _, case in ipairs {
    { "outcome", { items = 257, target = 9000, allow = no_sevens } },
    { "outcome", { items = 300, allow = no_sevens, misere = true } },
    { "winning_moves", { items = 300, target = 20000, allow = no_sevens, exact = true } },
    { "outcome", { items = 100000, target = 1 << 30, allow = no_sevens } },
    { "outcome", { items = multiples(100, 1000003), target = 1 << 32, allow = no_sevens } },
    { "outcome", { items = 300, target = 20000, copies = 4 } },
    { "outcome", { items = 100, target = 5000, copies = 4 } },
    { "grundy", { items = 300, target = 2000 } },
    { "grundy", { items = multiples(60, 1000003), target = 1300000000 } },
  } do
    local start = nimber.pool(case[2])()
    raises("limit", "needs about", start[case[1]], start, BRIEFLY)
    same(start:choose({ positions = 1000 }).to.game, start.game)
  end
end

function TestLimits.test_a_large_pool_that_the_search_can_solve_is_answered()
  local function outcome(pool)
    pool.items = pool.items or 300
    return nimber.pool(pool)():outcome { positions = 1000000 }
  end
  local function ends_at(number, count)
    return function(total, picks)
      if total == number or picks == count then return "loss" end
    end
  end
  same(outcome { result = ends_at(123) }, "win")
  same(outcome { items = 100, result = ends_at(1) }, "win")
  same(nimber.pool({ items = 300, result = ends_at(123) })():winning_move().label, 123)
  same(outcome { items = 5000, result = ends_at(4321) }, "win")
  same(outcome { result = ends_at(nil, 2) }, "loss")
  same(outcome { result = ends_at(nil, 3) }, "win")
  local function one_line(total, picks)
    return total == picks * (picks + 1) // 2
  end
  same(outcome { items = 301, allow = one_line }, "win")
  same(outcome { target = 301, copies = 4 }, "loss")
  same(outcome { target = 301 * 15, copies = 5000 }, "loss")
  same(nimber.pool { items = 300, target = 301 }():grundy(), 0)
end

function TestLimits.test_too_many_items()
  raises("limit", "10000000", nimber.pool, { items = 10000001, target = 5 })
  raises("limit", "10000000", nimber.can_i_win, 1 << 40, 1 << 41)
end

function TestLimits.test_a_sweep_stops_and_the_game_still_works()
  local start = nimber.games.can_i_win(32, 391)
  raises("limit", "seconds", start.wins, start, { seconds = 1e-9 })
  raises("cancelled", "", start.wins, start, {
    progress = function()
      return false
    end,
  })
  same(start:wins(), false)
end
