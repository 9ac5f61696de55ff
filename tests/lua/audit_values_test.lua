-- A false normalize, split or closed form is refused unasked, and a sound one never is.
local books = require "support.books"
local brute_force = require "support.brute_force"
local core = require "nimber.core"
local nimber = require "nimber"
local support = require "support"

require "support.compiling"

local same, raises, contains = support.assert_same, support.assert_error, support.assert_contains

local COMPILE = { false, support.has_compiler or nil }
local HUGE = 1000000000000000000

local function one_or_two(n, move)
  for take = 1, math.min(n, 2) do
    move(n - take, take)
  end
end

local function kayles(n, move)
  for take = 1, math.min(n, 2) do
    for left = 0, (n - take) // 2 do
      move(nimber.sum(left, n - take - left))
    end
  end
end

local function modulo(divisor)
  return function(n)
    return n % divisor
  end
end

local function refuses(text, position, query, ...)
  raises("rule", text, position[query], position, ...)
end

TestReductions = {}

function TestReductions.test_a_false_normalize_gives_a_small_counterexample()
  local text = "it turns 4, whose outcome is win, into 0, whose outcome is loss"
  for _, compile in ipairs(COMPILE) do
    for _, heap in ipairs { 4, 5, 100, 5000, HUGE } do
      local game = nimber.game { moves = one_or_two, normalize = modulo(4), compile = compile }
      refuses(text, game(heap), "wins")
      refuses(text, game(2), "outcome")
      same({ game:stats().positions, #game(heap):moves() }, { 0, 2 })
    end
  end
end

function TestReductions.test_every_query_that_relies_on_it_is_refused()
  local function fresh()
    return nimber.game { moves = one_or_two, normalize = modulo(4) }
  end
  local queries = "grundy remoteness winning_move winning_moves best_move line explain choose genus"
  for query in queries:gmatch "%S+" do
    refuses("normalize rule of this game is wrong", fresh()(9), query)
  end
  raises("rule", "normalize", fresh().values, fresh(), 0, 9)
  raises("rule", "normalize", fresh().quotient, fresh(), { heaps = 9 })
  refuses("misère outcome", fresh()(9):misere(), "wins")
  local search = fresh()(9):search()
  raises("rule", "normalize", search.step, search, 1)
end

function TestReductions.test_a_reduction_need_only_keep_what_is_asked()
  local function by_outcome(n)
    return n % 3 == 0 and 0 or 1
  end
  local game = nimber.game { moves = one_or_two, normalize = by_outcome }
  same({ game(2):wins(), game(300):wins(), game(HUGE):winning_move().label }, { true, false, 1 })
  refuses("2, whose Grundy value is 2, into 1", game(5), "grundy")
  refuses("Grundy value", game(5) + game(4), "wins")
  same(game(5):wins(), true)
  refuses("Grundy value", game(1), "grundy")

  game = nimber.game { moves = one_or_two, normalize = modulo(3) }
  same({ game(HUGE):grundy(), (game(50) + game(8)):wins() }, { 1, false })
  refuses("3, whose remoteness is 2, into 0", game(50), "best_move")
end

function TestReductions.test_a_value_left_by_a_search_for_outcomes_is_not_recalled_unchecked()
  local game = nimber.game {
    moves = function(n, move)
      if n > 0 then move(n - 1) end
      if n == 2 then move(0) end
    end,
    normalize = function(n)
      return n == 2 and 1 or n
    end,
  }
  same(game(3):wins(), false)
  refuses("Grundy value", game(3), "grundy")
end

function TestReductions.test_the_parts_of_a_sum_must_keep_their_grundy_values()
  local function only_outcome(n)
    return n == 2 and 1 or n
  end
  refuses("Grundy value", nimber.game { moves = kayles, normalize = only_outcome }(9), "wins")
end

function TestReductions.test_a_false_split()
  for _, compile in ipairs(COMPILE) do
    local game = nimber.game {
      compile = compile,
      moves = one_or_two,
      split = function(n)
        return n >= 4 and { 2, n - 2 } or { n }
      end,
    }
    refuses("split rule of this game is wrong: it turns 4, whose outcome", game(30), "wins")
  end
end

function TestReductions.test_each_kind_of_game()
  local function sorted(pair)
    return { math.min(pair[1], pair[2]), math.max(pair[1], pair[2]) }
  end
  local function lopsided(pair, move)
    if pair[1] > 0 then move({ pair[1] - 1, pair[2] }, 1) end
    if pair[2] > 1 then move({ pair[1], pair[2] - 2 }, 2) end
  end
  local function for_points(pair, move)
    if pair[1] > 0 then move({ pair[1] - 1, pair[2] }, 1, 5) end
    if pair[2] > 0 then move({ pair[1], pair[2] - 1 }, 2, 3) end
  end
  local function round_or_down(pair, move)
    if pair[1] > 0 then move { pair[1] - 1, pair[2] } end
    if pair[2] > 0 then move { pair[1], pair[2] - 1 } end
    if pair[2] > 0 then move(pair) end
  end
  local function win_at_the_edge(pair)
    return pair[1] == 0 and "win" or nil
  end
  for _, rules in ipairs {
    { moves = lopsided },
    { moves = lopsided, misere = true },
    { moves = lopsided, partisan = true },
    { moves = lopsided, result = win_at_the_edge },
    { moves = for_points, scoring = true },
    { moves = round_or_down, loopy = true },
  } do
    rules.normalize = sorted
    refuses("normalize", nimber.game(rules) { 5, 4 }, "outcome")
  end
  local function forget_the_heap(pair)
    return { pair[2] > 0 and 0 or pair[1], pair[2] }
  end
  local function loop_or_leave(pair, move)
    for left = 0, pair[1] - 1 do
      move { left, 0 }
    end
    if pair[2] > 0 then move(pair) end
  end
  local loopy = nimber.game { moves = loop_or_leave, loopy = true, normalize = forget_the_heap }
  refuses("normalize", loopy { 3, 1 }, "loopy_grundy")
end

-- The first checks cannot get to these states, from either end.
local function false_in_the_middle(n)
  return n > 20000 and n < 40000 and n % 2 == 0 and n - 1 or n
end

function TestReductions.test_a_mistake_far_from_both_ends_is_found_by_the_sample()
  for _, compile in ipairs(COMPILE) do
    local rules = { moves = one_or_two, normalize = false_in_the_middle, compile = compile }
    local game = nimber.game(rules)
    refuses("the mistake may also lie further on", game(60000), "grundy", { threads = 2 })
    same(game:stats().positions, 0)
  end
end

function TestReductions.test_rules_that_reach_a_huge_table_are_checked_too()
  local classes = {}
  for heap = 0, 400000 do
    classes[heap] = heap % 4
  end
  local function class_of(heap)
    return classes[heap]
  end
  refuses("it turns 4", nimber.game { moves = one_or_two, normalize = class_of }(50), "wins")
end

function TestReductions.test_a_game_that_counts_up_to_a_huge_target()
  local game = nimber.game {
    moves = function(total, move)
      for add = 1, math.min(HUGE - total, 2) do
        move(total + add)
      end
    end,
    loses = function(total)
      return total % 3 == 0
    end,
  }
  refuses(HUGE .. " is a loss, but loses gives false", game(0), "wins")
end

TestClosedForms = {}

local function up_to_3(n, move)
  for take = 1, math.min(n, 3) do
    move(n - take, take)
  end
end

function TestClosedForms.test_each_is_checked_when_it_is_used()
  local function from_one(n)
    return (n + 1) % 4
  end
  local function is_even(n)
    return n % 2 == 0
  end
  local function takes_one(n, move)
    if n > 0 then move(n - 1, 1) end
  end
  local function takes_any(n, move, take)
    move(n - take, take)
  end
  for _, heap in ipairs { 9, HUGE + 1 } do
    for _, case in ipairs {
      { "grundy", from_one, "0 is a loss, but grundy gives 1", "wins" },
      { "loses", is_even, "2 is a win, but loses gives true", "wins" },
      { "moves_to_value", takes_one, "moves_to_value gives 1 -> 1, but moves", "winning_move" },
      { "moves_with_label", takes_any, "but moves gives nothing", "play", 4 },
    } do
      local game = nimber.game { moves = up_to_3, [case[1]] = case[2] }
      same(game(9):grundy { shortcuts = false }, 1)
      game:clear()
      refuses(case[3], game(heap), case[4], case[5])
    end
  end
end

function TestClosedForms.test_a_formula_need_only_be_right_about_what_is_asked()
  local game = nimber.game {
    moves = up_to_3,
    grundy = function(n)
      return math.min(n % 4, 1)
    end,
    moves_to_value = function(n, move)
      if n % 4 > 0 then move(n - n % 4, n % 4) end
    end,
  }
  same({ game(HUGE + 2):wins(), game(HUGE + 2):winning_move().label }, { true, 2 })
  refuses("the Grundy value of 2 is 2, but grundy gives 1", game(HUGE + 2), "grundy")
end

function TestClosedForms.test_a_formula_that_fails_only_for_huge_states()
  local game = nimber.game {
    moves = up_to_3,
    grundy = function(n)
      return math.floor((n + 0.0) % 4)
    end,
  }
  same(game(1001):grundy(), 1)
  refuses("but grundy gives 0", game(HUGE + 1), "grundy")
end

function TestClosedForms.test_two_huge_heaps_whose_moves_have_no_end()
  local game = nimber.game {
    moves = function(heaps, move)
      for take = 1, heaps[1] do
        move { heaps[1] - take, heaps[2] }
      end
      for take = 1, heaps[2] do
        move { heaps[1], heaps[2] - take }
      end
    end,
    grundy = function(heaps)
      return heaps[1] | heaps[2]
    end,
  }
  refuses("{1, 1} is a loss, but grundy gives 1", game { HUGE, HUGE + 5 }, "grundy")
end

TestHarmless = {}

local function trailing_zeros(n)
  return n & 1 == 0 and n > 0 and 1 + trailing_zeros(n // 2) or 0
end

function TestHarmless.test_a_call_that_is_cut_off_leaves_no_half_filled_cache()
  for _, fixed in ipairs { false, true } do
    local divisors = {}
    local game = nimber.game {
      fixed = fixed,
      grundy = trailing_zeros,
      moves = function(n, move)
        if not divisors[n] then
          divisors[n] = {}
          for divisor = 1, n // 2 do
            if n % divisor == 0 then table.insert(divisors[n], divisor) end
          end
        end
        for _, divisor in ipairs(divisors[n]) do
          move(n - divisor)
        end
      end,
    }
    same({ game(1 << 21):grundy(), game(1 << 60):grundy() }, { 21, 60 })
    same(#game(1 << 21):moves(), 21)
  end
end

function TestHarmless.test_what_only_the_checks_meet_fails_no_query()
  for _, compile in ipairs(COMPILE) do
    for _, trouble in ipairs {
      error,
      function()
        while true do
        end
      end,
      function(n, move)
        for add = 1, math.maxinteger do
          move(n + add)
        end
      end,
    } do
      local game = nimber.game {
        compile = compile,
        normalize = modulo(3),
        moves = function(n, move)
          if n > 2 then return trouble(n, move) end
          one_or_two(n, move)
        end,
      }
      same(game(7):grundy(), 1)
    end
  end
end

function TestHarmless.test_work_inside_the_library_counts_too()
  local calls = 0
  local game = nimber.game {
    grundy = modulo(3),
    moves = function(n, move)
      calls = calls + 1
      one_or_two(#("x"):rep(n), move)
    end,
  }
  same(game(1000000):grundy(), 1)
  assert(calls < 30, calls)
end

function TestHarmless.test_a_rule_cannot_outlast_a_check_by_catching_errors()
  local function spin()
    while true do
    end
  end
  local game = nimber.game {
    grundy = modulo(2),
    moves = function()
      while true do
        pcall(spin)
      end
    end,
  }
  same({ game(7):grundy(), debug.gethook() }, { 1 })
end

function TestHarmless.test_the_checks_use_up_no_limit_and_leave_no_facts()
  local game, calls = nimber.game { moves = one_or_two, normalize = modulo(3) }, 0
  local function count()
    calls = calls + 1
  end
  debug.sethook(count, "r")
  local value = game(500):grundy { positions = 3, depth = 3, memory = 1 << 16 }
  local hook = debug.gethook()
  debug.sethook()
  local trusted = core.game { moves = one_or_two, normalize = modulo(3), is_trusted = true }
  same({ value, hook == count }, { trusted(500):grundy(), true })
  same(game:stats(), trusted:stats())
end

function TestHarmless.test_a_query_repeats_exactly()
  local function trace()
    local digest = 0
    local game = nimber.game {
      moves = function(n, move)
        digest = digest * 31 + n
        one_or_two(n, move)
      end,
      normalize = function(n)
        return n > 9 and n % 2 == 0 and n - 3 or n
      end,
    }
    return { game(20000):grundy(), digest }
  end
  same(trace(), trace())
end

function TestHarmless.test_the_checks_of_a_long_search_are_few()
  support.skip_if_sanitized()
  local function calls_with(is_trusted)
    local calls = 0
    local function moves(n, move)
      calls = calls + 1
      one_or_two(n, move)
    end
    local function normalize(n)
      calls = calls + 1
      return n > 9 and n % 7 == 0 and n - 3 or n
    end
    core.game({ moves = moves, normalize = normalize, is_trusted = is_trusted })(600000):grundy()
    return calls
  end
  local extra = calls_with(false) / calls_with(true) - 1
  assert(extra > 0.002 and extra < 0.03, extra)
end

TestSound = {}

function TestSound.test_the_catalog_passes_the_checks_that_it_is_spared()
  local games = nimber.games
  for _, position in ipairs {
    games.clobber(3, 3),
    games.connect_four(3, 4),
    games.domineering(3, 3),
    games.dots_and_boxes(1, 2),
    games.euclid(1000, 377),
    games.fibonacci_nim(100),
    games.hex(3),
    games.moores_nim(2, 3, 4, 5),
    games.notakto(1),
    games.staircase_nim(2, 3, 4),
    games.tic_tac_toe(3, 3, 3),
    games.wythoff(20, 30),
  } do
    local rules = {}
    for field, value in pairs(core.definition(position.game)) do
      rules[field] = field ~= "id" and value or nil
    end
    local copy = nimber.game(rules)(position.state)
    for _, query in ipairs { "outcome", "winning_move", "winning_moves", "best_move" } do
      same(tostring(copy[query](copy)), tostring(position[query](position)))
    end
    copy:play(copy:moves()[1])
    if position.game.has_values then
      local function answers(p)
        local heap = p.is_misere and games.nim(1):misere() or games.nim(1)
        return { p:grundy(), p:misere():wins(), #(p + heap):winning_moves() }
      end
      same(answers(copy), answers(position))
    end
  end
end

-- Each node of a random graph has copies, whose options are copies of its options.
local function random_game(size)
  local options = {}
  for node = 0, size do
    options[node] = {}
    for _ = 1, node > 0 and math.random(0, 3) or 0 do
      table.insert(options[node], { to = math.random(0, node - 1), copy = math.random(0, 2) })
    end
  end
  local function moves(state, move)
    for _, option in ipairs(options[state // 3]) do
      move(3 * option.to + option.copy)
    end
  end
  return moves, brute_force.grundy(function(node)
    return options[node]
  end)
end

function TestSound.test_random_reductions_are_refused_only_if_they_are_false()
  local refused = 0
  for seed = 1, 150 do
    math.randomseed(seed)
    local moves, value_of = random_game(30)
    local alike, victim, impostor = {}, math.random(0, 92), math.random(0, 92)
    for node = 30, 0, -1 do
      alike[value_of(node)] = 3 * node
    end
    local function of_tree(state)
      return state - state % 3
    end
    local function of_value(state)
      return alike[value_of(state // 3)]
    end
    local function mistaken(state)
      return state == victim and math.min(impostor, state) or state
    end
    local plain, by_tree = nimber.game(moves), nimber.game { moves = moves, normalize = of_tree }
    local by_value = nimber.game { moves = moves, normalize = of_value }
    local suspect = nimber.game { moves = moves, normalize = mistaken }
    for state = 80, 92 do
      local value = value_of(state // 3)
      same({ by_tree(state):grundy(), by_value(state):grundy() }, { value, value })
      same(by_tree(state):remoteness(), plain(state):remoteness())
      same((by_tree(state) * 2):misere():wins(), (plain(state) * 2):misere():wins())
      local ok, answer = pcall(suspect(state).grundy, suspect(state))
      local is_false = value_of(victim // 3) ~= value_of(mistaken(victim) // 3)
      assert(ok and answer == value or is_false and answer.code == "rule", seed)
      refused = refused + (ok and 0 or 1)
    end
  end
  assert(refused > 50, refused)
end

TestBooks = {}

local function with_book(path, normalize)
  return nimber
    .game({ id = "sticks", version = 1, moves = one_or_two, normalize = normalize })
    :book(path)
end

function TestBooks.test_no_fact_is_saved_before_the_first_checks_have_passed()
  books.needs "sqlite"
  local folder <close> = support.temporary_directory()
  local path = folder.path .. "/book"
  local game = with_book(path, modulo(4))
  refuses("it turns 4", game(100), "grundy")
  game:book(false)
  local turn = 1
  game = nimber.game {
    id = "turns",
    version = 1,
    moves = function(n, move)
      if n == 5 then turn = 3 - turn end
      if n >= turn then move(n - turn) end
    end,
  }
  raises("unsupported", "not pure", game:book(path)(20).grundy, game(20))
  game:book(false)
  same(books.count(path, "facts"), 0)
end

function TestBooks.test_facts_from_before_a_late_refusal_are_never_used()
  books.needs "sqlite"
  local folder <close> = support.temporary_directory()
  local path = folder.path .. "/book"
  local game = with_book(path, false_in_the_middle)
  refuses("normalize", game(60000), "grundy")
  game:book(false)
  game = with_book(path, false_in_the_middle)
  raises("storage", "may be false", game(60000).grundy, game(60000))
  same(with_book(path, math.abs)(60000):grundy(), 0)
end

function test_the_command_refuses_in_the_sandbox_too()
  local folder <close> = support.temporary_directory()
  local path = folder:write(
    "rules.lua",
    [[return require("nimber").game {
      moves = function(n, move) for take = 1, math.min(n, 2) do move(n - take) end end,
      normalize = function(n) return n % 4 end,
    }]]
  )
  for _, flag in ipairs { "--no-compile", "--sandbox" } do
    local result = support.nimber { "solve", path, 1000000, flag }
    same({ result.status ~= 0, result.stdout }, { true, "" })
    contains(result.stderr, "it turns 4, whose outcome is win, into 0")
  end
end
