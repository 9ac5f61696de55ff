-- discover finds the known rules of plainly written games, and nothing where there is none.

local nimber = require "nimber"
local support = require "support"

local same, raises, contains = support.assert_same, support.assert_error, support.assert_contains
-- No search here ends by the clock. One that finds nothing ends where its memory is full.
local ENOUGH, LITTLE_MEMORY = 1e6, 2 << 20
local OUTCOMES = { seconds = ENOUGH }
local BOUNDED = { value = "grundy", seconds = ENOUGH, memory = LITTLE_MEMORY }
local VALUES = { value = "grundy", seconds = ENOUGH }

-- The guess must agree with the published rule far beyond what discover has seen.
local function assert_rule(found, count, largest, rule)
  assert(found, "nothing was found")
  math.randomseed(1)
  for _ = 1, 3000 do
    local arguments, top = {}, math.random(largest)
    for index = 1, count do
      arguments[index] = math.random(top)
    end
    local expected = rule(table.unpack(arguments))
    if type(expected) == "boolean" then expected = expected and "loss" or "win" end
    same(found.guess(table.unpack(arguments)), expected, found.formula)
  end
end

local function heap_with(value)
  return function(n)
    return nimber.games.nim(value(n))
  end
end

function test_take_up_to_k()
  local game = nimber.game(function(state, move)
    for take = 1, math.min(state[1], state[2]) do
      move { state[1] - take, state[2] }
    end
  end)
  local function position(n, k)
    return game { n, k }
  end
  same(nimber.discover(position, "0..30", "1..8", VALUES).formula, "n % (k + 1)")
  same(nimber.discover(position, "0..80", 16, VALUES).formula, "n % 17")
  same(nimber.discover(position, "0..80", 16, OUTCOMES).formula, "n % 17 == 0")
end

function test_unequal_heaps()
  support.skip_if_sanitized()
  local game = nimber.game(function(heaps, move)
    for index, heap in ipairs(heaps) do
      for left = 0, heap - 1 do
        heaps[index] = left
        if left ~= heaps[index % 3 + 1] and left ~= heaps[(index + 1) % 3 + 1] then move(heaps) end
      end
      heaps[index] = heap
    end
  end)
  local options = { seconds = ENOUGH }
  function options.where(a, b, c)
    return a < b and b < c
  end
  local found = nimber.discover(game, "0..12", "0..12", "0..12", options)
  assert_rule(found, 3, 100, function(a, b, c)
    return (a + 1) ~ (b + 1) ~ (c + 1) == 0
  end)
  same(nimber.guess(game, "0..14", "0..14", "0..14", found.guess, options), true)
end

function test_wythoff()
  local found = nimber.discover("wythoff", "0..30", "0..30", OUTCOMES)
  for k = 1, 2000 do
    local a = math.floor(k * (1 + 5 ^ 0.5) / 2)
    same({ found.guess(a, a + k), found.guess(a + k, a), found.guess(a + 1, a + k + 1) }, {
      "loss",
      "loss",
      "win",
    })
  end
  contains(tostring(found), "Seen, not proved: the player to move loses exactly when")
  same(found.checked, 31 * 31 + found.larger)
  assert(found.larger > 0)
end

function test_staircase_lasker_and_mock_turtles()
  local stairs = nimber.discover("staircase_nim", "0..4", "0..4", "0..4", "0..4", VALUES)
  same(stairs.formula, "n1 ~ n3")
  local lasker = nimber.discover("laskers_nim", "0..100", VALUES)
  same(lasker.guess(0), 0)
  assert_rule(lasker, 1, 1 << 40, function(n)
    return n % 4 == 0 and n - 1 or n % 4 == 3 and n + 1 or n
  end)
  assert_rule(nimber.discover("mock_turtles", "0..60", VALUES), 1, 1 << 40, function(n)
    local ones = 0
    for bit = 0, 62 do
      ones = ones + (n >> bit & 1)
    end
    return 2 * n + 1 - ones % 2
  end)
end

function test_misere_nim()
  local found = nimber.discover("nim", "0..7", "0..7", "0..7", { misere = true, seconds = ENOUGH })
  assert_rule(found, 3, 50, function(a, b, c)
    return a ~ b ~ c == (math.max(a, b, c) == 1 and 1 or 0)
  end)
  same(
    { found.guess(0, 0, 0), found.guess(0, 1, 0), found.guess(1, 1, 0) },
    { "win", "loss", "win" }
  )
end

function test_a_period_with_exceptions()
  local found = nimber.discover("kayles", "0..400", VALUES)
  same(nimber.guess("kayles", "0..5000", found.guess), true)
end

function test_cases_by_remainder()
  local function value(n)
    return n % 3 == 0 and n // 3 or n % 3 == 1 and n & n - 1 or 7
  end
  assert_rule(nimber.discover(heap_with(value), "1..150", VALUES), 1, 1 << 30, value)
end

function test_draws()
  local game = nimber.game {
    moves = function() end,
    result = function(n)
      return n % 5 == 0 and "draw" or n % 2 == 0 and "loss" or "win"
    end,
  }
  same(nimber.guess(game, "0..999", nimber.discover(game, "0..60", OUTCOMES).guess), true)
end

function test_a_rule_that_breaks_in_larger_cases_is_not_given()
  local function value(n)
    return n < 60 and n % 3 or n * n * 7919 % 1009 % 3
  end
  same(nimber.discover(heap_with(value), "0..50", BOUNDED), nil)
end

function test_nothing_is_found_in_disorder()
  support.skip_if_sanitized()
  for _, name in ipairs { "officers", "grundys_game" } do
    for _, value in ipairs { "grundy", "outcome" } do
      local found, message =
        nimber.discover(name, "1..100", { value = value, seconds = ENOUGH, memory = LITTLE_MEMORY })
      same(found, nil)
      contains(message, "No formula was found")
    end
  end
  for seed = 1, 8 do
    math.randomseed(seed)
    local values, last = {}, 6 + 4 * seed
    for n = 0, last do
      values[n] = math.random(0, 1 + seed % 2)
    end
    local source = heap_with(function(n)
      return values[n]
    end)
    same(nimber.discover(source, { 0, last }, BOUNDED), nil)
  end
end

function test_limits_and_bad_input()
  raises("argument", "needs a range", nimber.discover, "nim", 3)
  raises("argument", "at least 8 cases", nimber.discover, "nim", "1..3")
  raises("limit", "250000 cases", nimber.discover, "nim", "0..999", "0..999")
  raises("limit", "2^31", nimber.discover, "nim", { 1 << 40, (1 << 40) + 20 })
  local brief = { value = "grundy", seconds = 0.05 }
  raises("limit", "time limit", nimber.discover, "chomp", "1..40", "1..40", brief)
  local options = { value = "grundy", memory = LITTLE_MEMORY, seconds = ENOUGH }
  same(nimber.discover("officers", "0..100", options), nil)
  local calls = 0
  function options.progress()
    calls = calls + 1
    return calls < 3
  end
  raises("cancelled", "", nimber.discover, "officers", "0..100", options)
end

function test_the_command_prints_what_guess_accepts()
  local result =
    support.nimber { "discover", "ruler", "1..64", "--grundy", "--json", "--seconds", ENOUGH }
  local formula = require("dkjson").decode(result.stdout).formula
  same(formula, "lowest_bit(n)")
  same(support.nimber({ "guess", "ruler", formula, "1..500" }).status, 0)
  result = support.nimber {
    "discover",
    "officers",
    "0..99",
    "--grundy",
    "--seconds",
    ENOUGH,
    "--memory",
    LITTLE_MEMORY,
  }
  contains(result.stdout, "No formula was found for the Grundy values")
end

function test_it_runs_in_the_sandbox()
  local script = 'assert(nimber.discover("nim", "0..9", "0..9").formula == "n1 == n2")'
  script = script .. " return nimber.games.nim(1)"
  local result = support.nimber(
    { "solve", "-", "--sandbox", "--seconds", ENOUGH },
    { input = script }
  )
  same({ result.status, result.stderr }, { 0, "" })
end

-- The search computes in C, and the formula runs in Lua.
function test_each_operator_means_the_same_in_both_languages()
  local core, formula = require "nimber.core", require "nimber.workbench.discover.formula"
  local names = [[+ ~ == * & | min max distance gcd - % // < <= bit_length trailing_zeros bit_count
    lowest_bit power_of_two times_phi over_phi times_root_2 times_root_3 times_wythoff_3 square_root
    prime_factors distinct_primes smallest_prime largest_prime fibonacci_part]]
  for op in names:gmatch "%S+" do
    local tree = formula.of_prefix({ op, 1, 2 }, { "x", "y" })
    local apply, answers, values, rows = formula.load(formula.text(tree), { "x", "y" }), {}, {}, 400
    for row = 1, rows do
      local x = op == "power_of_two" and row % 31 or (rows - row) * (row % 2 == 0 and 1 or 977)
      x = tree[3] and row % 3 == 0 and -x or x
      values[row], values[rows + row] = x, row % 5 == 0 and math.max(x, 1) % 999 + 1 or row % 37 + 1
      if row % 7 == 0 then values[row] = values[rows + row] % 31 end
      answers[row] = apply(values[row], values[rows + row])
    end
    local problem = { answers = answers, leaf_values = values, leaf_sizes = { 1, 1 } }
    problem.capacity, problem.strict_rows = 200, rows
    problem.exception_size, problem.size_to_beat = 4, 4
    same(core.fit_formula(problem, math.huge)[1], op)
  end
end
