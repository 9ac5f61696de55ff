-- Rules that misbehave, limits, and errors. After each, the game must still work.

local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same, raises = support.assert_same, support.assert_error

local function take_1_to_3(heap, move)
  for take = 1, math.min(3, heap) do
    move(heap - take, take)
  end
end

local function wins(position, limits)
  return position:wins(limits)
end

-- The rule commits the fault once, at heap 5.
local function check_fault(code, fragment, fault)
  local armed, game = true, nil
  game = nimber.game(function(heap, move)
    if heap == 5 and armed then
      armed = false
      fault(game, move)
    end
    take_1_to_3(heap, move)
  end)
  local problem = raises(code, fragment, wins, game(12))
  support.assert_contains(problem.message, "on the state 5")
  luaunit.assertStrMatches(problem.message, ".*rules_test%.lua:%d+:.*")
  same({ game(12):wins(), game(5):wins() }, { false, true })
  return problem
end

TestFaults = {}

function TestFaults.test_a_rule_that_raises()
  local cause = { "mine" }
  luaunit.assertIs(
    check_fault("rule", "a table", function()
      error(cause)
    end).cause,
    cause
  )
  same(
    check_fault("rule", "boom", function()
      error("boom", 0)
    end).cause,
    "boom"
  )
  check_fault("rule", _VERSION == "Lua 5.4" and "nil" or "no error object", function()
    error()
  end)
end

function TestFaults.test_a_rule_that_yields()
  coroutine.wrap(check_fault)("rule", "yield", function()
    coroutine.yield()
  end)
end

function TestFaults.test_a_rule_that_keeps_move()
  local kept
  local keeper = nimber.game(function(_, move)
    kept = move
  end)
  keeper(1):wins()
  raises("rule", "must not keep it", kept, 1)
  check_fault("rule", "must not keep it", function()
    kept(1)
  end)
end

function TestFaults.test_move_belongs_to_its_game()
  local first_move
  local game = nimber.game(function(n, move)
    first_move = first_move or move
    local helper = nimber.game(function()
      if n > 0 then first_move(n - 1) end
    end)
    same(helper(0):wins(), false)
  end)
  same(game(7):remoteness(), 7)
end

function TestFaults.test_a_rule_that_queries_or_clears_its_own_game()
  check_fault("rule", "cannot be queried", function(game)
    game(1):wins()
  end)
  check_fault("rule", "cannot be cleared", function(game)
    game:clear()
  end)
end

function TestFaults.test_a_rule_that_recurses_without_end()
  local function recurse()
    return 1 + recurse()
  end
  check_fault("rule", "stack overflow", recurse)
end

function TestFaults.test_points_need_scoring_and_must_be_integers()
  raises(
    "rule",
    "scoring",
    wins,
    nimber.game(function(_, move)
      move(nimber.over, 1, 2)
    end)(1)
  )
  local function scoring(points)
    return nimber.game {
      scoring = true,
      moves = function(n, move)
        return n > 0 and move(n - 1, 1, points[n])
      end,
    }
  end
  raises("rule", "not 0.5", wins, scoring { 0.5 }(1))
  raises("limit", "64 bits", wins, scoring { -5, math.maxinteger }(2))
  same(scoring({ math.maxinteger })(1):score(), math.maxinteger)
end

function TestFaults.test_each_callback_must_return_the_right_thing()
  local function with(field, value)
    return nimber.game {
      moves = take_1_to_3,
      [field] = function()
        return value
      end,
    }(3)
  end
  raises("rule", "must call move", wins, with("moves", { 1, 2 }))
  raises("state", "normalized state is nil", wins, with("normalize", nil))
  raises("rule", "array of states", wins, with("split", 4))
  raises("rule", '"won"', wins, with("result", "won"))
  raises("rule", "show must return a string", tostring, with("show", {}))
end

function TestFaults.test_a_cycle_is_printed()
  local game = nimber.game(function(n, move)
    move(n > 3 and n - 1 or n % 3 + 1)
  end)
  raises("cycle", "3 -> 1 -> 2 -> 3;", wins, game(40))
  raises("cycle", "1 -> 2 -> 3 -> 1;", wins, game(1), { depth = 3 })
  raises("cycle", "loopy", wins, (game(2) + game(3)):misere())
  raises(
    "cycle",
    "7 -> 7",
    wins,
    nimber.game(function(n, move)
      move(nimber.sum(n, n))
    end)(7)
  )
end

function TestFaults.test_a_rule_that_forgets_to_stop()
  support.skip_if_sanitized()
  local problem = raises(
    "limit",
    "2 -> 1 -> 0 -> -1",
    wins,
    nimber.game(function(n, move)
      move(n - 1)
    end)(2)
  )
  same(problem.limit, "depth")
  support.assert_contains(problem.message, "forget to stop")
end

TestDefinitions = {}

function TestDefinitions.test_mistakes_are_named()
  local moves = take_1_to_3
  raises("argument", 'did you mean "normalize"', nimber.game, { moves = moves, normalise = print })
  raises("argument", "moves must be a function", nimber.game, {})
  raises("argument", "misere must be a boolean", nimber.game, { moves = moves, misere = 1 })
  raises("argument", "a function or a table", nimber.game, 3)
  raises("argument", "excludes loopy", nimber.game, { moves = moves, scoring = true, loopy = true })
  raises("unsupported", "split", nimber.game, { moves = moves, loopy = true, split = print })
  raises("state", "start is 0.5", nimber.game, { moves = moves, start = 0.5 })
end

function TestDefinitions.test_an_error_prints_and_concatenates_as_its_message()
  local _, problem = pcall(nimber.game, 3)
  same(
    { tostring(problem), "" .. problem, problem .. "" },
    { problem.message, problem.message, problem.message }
  )
end

function TestDefinitions.test_a_rule_may_query_another_game()
  local inner = nimber.game(take_1_to_3)
  local outer = nimber.game(function(n, move)
    if n > 0 and inner(n):wins() then move(n - 1) end
  end)
  same(outer(7):remoteness(), 3)
end

function TestDefinitions.test_asking_again_calls_no_rule()
  local calls = 0
  local function counted(rule)
    return function(...)
      calls = calls + 1
      return rule(...)
    end
  end
  local game = nimber.game {
    moves = counted(take_1_to_3),
    normalize = counted(function(n)
      return n % 100
    end),
  }
  same({ game(120):wins(), game(121):wins() }, { false, true })
  calls = 0
  same({ game(120):wins(), game(121):wins(), calls }, { false, true, 0 })
end

TestLimits = {}

function TestLimits.test_each_limit_raises_and_keeps_what_was_proved()
  for name, value in pairs { positions = 500, depth = 500, memory = 20000, seconds = 1e-9 } do
    local game = nimber.game(take_1_to_3)
    same(game(100):wins(), false)
    same(raises("limit", "limit", wins, game(40000), { [name] = value }).limit, name)
    luaunit.assertTrue(game:stats().positions >= 100)
    same(game(40000):wins(), false)
  end
end

function TestLimits.test_a_query_overrides_its_game_and_that_the_default()
  local game = nimber.game { moves = take_1_to_3, limits = { depth = 50 } }
  nimber.limits { depth = 5 }
  local results =
    { pcall(wins, nimber.game(take_1_to_3)(20)), game(20):wins(), (pcall(wins, game(400))) }
  nimber.limits()
  same(results, { false, false, false })
  same(game(400):wins { depth = math.huge }, false)
end

function TestLimits.test_seconds_stop_an_endless_loop_in_a_rule()
  local function spin()
    repeat
    until false
  end
  local game = nimber.game(function()
    while true do
      pcall(spin)
    end
  end)
  raises("limit", "time limit", wins, game(1), { seconds = 0.02 })
  same(debug.gethook(), nil)
end

function TestLimits.test_progress_reports_cancels_and_may_fail()
  local game, seen = nimber.game(take_1_to_3), nil
  raises("cancelled", "progress", wins, game(99), {
    progress = function(stats)
      seen = stats
      return false
    end,
  })
  same(
    { math.type(seen.positions), math.type(seen.bytes), math.type(seen.seconds) },
    { "integer", "integer", "float" }
  )
  local function broken()
    error("oops", 0)
  end
  same(raises("rule", "oops", wins, game(99), { progress = broken }).cause, "oops")
  same(game(99):wins { progress = function() end }, true)
end

function TestLimits.test_bad_limits_are_named()
  local position = nimber.game(take_1_to_3)(1)
  raises("argument", 'did you mean "seconds"', wins, position, { second = 1 })
  raises("argument", "memory", wins, position, { memory = "4G" })
  raises("argument", "threads", wins, position, { threads = 0 })
  raises("argument", "seconds", wins, position, { seconds = 0 / 0 })
  raises("argument", "limits must be a table", wins, position, 5)
end

function TestLimits.test_games_that_were_dropped_do_not_count()
  collectgarbage()
  for _ = 1, 12 do
    local game = nimber.game(function(state, move)
      return state.n > 0 and move { n = state.n - 1, ("x"):rep(200) }
    end)
    same(game({ n = 2000 }):wins { memory = 3 << 20 }, false)
  end
end

TestDepth = {}

function TestDepth.test_a_million_moves_deep()
  support.skip_if_sanitized()
  same(nimber.game(take_1_to_3)(1000000):wins(), false)
end

-- Were every waiting option kept, this stack would take over 30 MiB.
function TestDepth.test_a_deep_stack_of_wide_positions_stays_small()
  local nim = nimber.game(function(heap, move)
    for left = heap - 1, 0, -1 do
      if move(left) then return end
    end
  end)
  collectgarbage()
  same(nim(3000):grundy { memory = 16 << 20 }, 3000)
end

function TestDepth.test_more_options_than_one_listing_keeps()
  local wide = nimber.game(function(n, move)
    for option = 1, n == 0 and 70000 or 0 do
      move(option)
    end
    if n == 70000 then move(1) end
  end)
  same(wide(0):grundy(), 2)
end
