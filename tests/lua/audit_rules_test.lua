-- Impure rules, rules defined with a colon and sums of games with a turn are refused unasked.
local nimber = require "nimber"
local support = require "support"

require "support.compiling"

local same, raises = support.assert_same, support.assert_error

local COMPILE = { false, support.has_compiler or nil }

local function take_up_to(most, n, move)
  for take = 1, math.min(n, most) do
    move(n - take)
  end
end

local function one_or_two(n, move)
  take_up_to(2, n, move)
end

TestPurity = {}

local function is_impure(rule, rules, heap, limits)
  local position = nimber.game(rules)(heap)
  for _ = 1, 2 do
    raises("unsupported", rule .. " rule of this game is not pure", position.wins, position, limits)
  end
  same(position.game:stats().positions, 0)
end

function TestPurity.test_a_turn_a_counter_or_a_set_of_visited_states()
  for _, compile in ipairs(COMPILE) do
    local kept = { turn = 1, calls = 0, drift = 0, seen = {} }
    for _, moves in ipairs {
      function(n, move)
        kept.turn = 3 - kept.turn
        take_up_to(kept.turn, n, move)
      end,
      function(n, move)
        kept.calls = kept.calls + 1
        take_up_to(kept.calls % 7 == 0 and 1 or 2, n, move)
      end,
      function(n, move)
        kept.drift = kept.drift + 1
        take_up_to(kept.drift > 5000 and 1 or 2, n, move)
      end,
      function(n, move)
        if not kept.seen[n] then one_or_two(n, move) end
        kept.seen[n] = true
      end,
    } do
      is_impure("moves", { moves = moves, compile = compile }, 30000, { threads = 2 })
    end
  end
end

function TestPurity.test_a_clock()
  local ticks = 0
  local function clock()
    ticks = ticks + 0.37
    return ticks
  end
  is_impure("moves", function(n, move)
    take_up_to(1 + math.floor(clock()) % 2, n, move)
  end, 3)
end

function TestPurity.test_each_rule_is_asked_again()
  local calls = 0
  local function is_odd_call()
    calls = calls + 1
    return calls % 2 == 1
  end
  for rule, impure in pairs {
    result = function()
      return is_odd_call() and "draw"
    end,
    normalize = function(n)
      return is_odd_call() and n % 3 or n
    end,
    split = function(n)
      return is_odd_call() and { n, 0 } or { n }
    end,
  } do
    is_impure(rule, { moves = one_or_two, [rule] = impure }, 10)
  end
end

function TestPurity.test_a_later_query_has_its_first_calls_repeated_too()
  local turn = 1
  local game = nimber.game(function(n, move)
    if n > 100000 then turn = 3 - turn end
    take_up_to(n > 100000 and turn or 2, n, move)
  end)
  same(game(100000):grundy(), 1)
  raises("unsupported", "for the state 100003", game(100003).grundy, game(100003))
end

function TestPurity.test_caches_counters_and_a_changing_order_are_sound()
  for _, compile in ipairs(COMPILE) do
    local kept = { calls = 0, takes = {} }
    local game = nimber.game {
      compile = compile,
      moves = function(n, move)
        kept.calls = kept.calls + 1
        kept.takes[n] = kept.takes[n] or math.min(n, 3)
        for index = 1, kept.takes[n] do
          local take = (kept.calls + index) % kept.takes[n] + 1
          if move(n - take, kept.calls) then return end
        end
      end,
    }
    same({ game(5000):wins(), game(9001):grundy() }, { false, 1 })
  end
end

function TestPurity.test_a_repetition_stops_where_the_search_did()
  local game = nimber.game(function(n, move)
    if n == 0 or move(nimber.over) then return end
    while true do
    end
  end)
  same(game(1):wins(), true)
end

function TestPurity.test_an_error_in_a_repetition_is_not_the_querys()
  local seen = {}
  local game = nimber.game(function(n, move)
    assert(not seen[n])
    seen[n] = true
    one_or_two(n, move)
  end)
  same(game(10):grundy { shortcuts = false }, 1)
end

function TestPurity.test_the_functions_of_the_families()
  local calls = 0
  local function is_odd_call()
    calls = calls + 1
    return calls % 2 == 1
  end
  local function toss()
    return math.random(2) == 1
  end
  math.randomseed(1)
  for _, position in ipairs {
    nimber.subtraction(is_odd_call)(20),
    nimber.subtraction(toss)(20),
    nimber.pool { items = 6, target = 12, allow = toss }(),
    nimber.coin_turning(function(head, turn)
      if is_odd_call() and head > 0 then turn(head - 1) end
    end)(9),
  } do
    raises("unsupported", "not pure", position.wins, position)
  end
end

TestColon = {}

function TestColon.test_a_rule_that_is_defined_with_a_colon()
  for name, parameters in pairs {
    moves = "n, move",
    result = "n",
    normalize = "n",
    split = "n",
    estimate = "n",
    show = "n",
    grundy = "n",
    loses = "n",
    moves_to_value = "n, move, value",
    moves_with_label = "n, move, label",
  } do
    local rules = { moves = one_or_two }
    load(("local Rules = ... function Rules:%s(%s) end"):format(name, parameters), "=rules")(rules)
    raises("argument", name .. " is defined with a colon at rules:1", nimber.game, rules)
  end
end

function TestColon.test_the_functions_of_the_families()
  local Pool = { items = 5, target = 9 }
  function Pool:allow(total)
    return total ~= self
  end
  raises("argument", "allow is defined with a colon", nimber.pool, Pool)
  raises("argument", "colon", nimber.subtraction, Pool.allow)
end

function TestColon.test_a_method_of_the_state_is_sound()
  local Heap = {}
  function Heap:moves(move)
    if self.size > 0 then move { size = self.size - 1 } end
  end
  function Heap:result()
    return self.size == 1 and "draw"
  end
  same(nimber.game(Heap)({ size = 3 }):outcome(), "draw")
end

TestTurns = {}

local SHAPES = {
  ['field "turn" flips between "left" and "right"'] = {
    start = { heap = 5, turn = "left" },
    moves = function(state, move)
      local is_left = state.turn == "left"
      for take = 1, math.min(state.heap, is_left and 2 or 1) do
        move { heap = state.heap - take, turn = is_left and "right" or "left" }
      end
    end,
  },
  ["item 2 flips between true and false"] = {
    start = { { 1, 2, 1, 2 }, true },
    moves = function(state, move)
      for index, owner in ipairs(state[1]) do
        if owner == (state[2] and 1 or 2) then
          state[1][index] = 0
          move { state[1], not state[2] }
          state[1][index] = owner
        end
      end
    end,
  },
  ["last item flips between 1 and -1"] = {
    start = { 7, 8, 9, 7, 8, 1 },
    moves = function(row, move)
      local turn = table.remove(row)
      if #row == 0 then return end
      table.remove(row, turn == 1 and 1 or #row)
      table.insert(row, -turn)
      move(row)
    end,
  },
}

local function add(a, b)
  return a + b
end

function TestTurns.test_a_sum_is_refused_until_the_game_says_whether_it_is_partisan()
  for text, shape in pairs(SHAPES) do
    for _, compile in ipairs(COMPILE) do
      local position = nimber.game { moves = shape.moves, compile = compile }(shape.start)
      local outcome = position:outcome()
      raises("unsupported", text, add, position, position)
      raises("unsupported", "partisan = false", add, nimber.games.nim(1), position)
      raises("unsupported", text, function()
        return position * 3
      end)
      same({ position.game:stats().positions > 0, position:outcome() }, { true, outcome })
    end
    local allowed = nimber.game { moves = shape.moves, partisan = false }(shape.start)
    same((allowed + allowed):wins(), false)
  end
end

function TestTurns.test_a_move_to_a_sum_raises_the_same_question()
  local function moves(state, move)
    local n, turn = state[1], state[2]
    for left = 0, n - turn do
      move(nimber.sum({ left, 3 - turn }, { n - turn - left, 3 - turn }))
    end
  end
  local position = nimber.game(moves) { 6, 1 }
  raises("unsupported", "item 2 flips", position.wins, position)
  nimber.game({ moves = moves, partisan = false })({ 6, 1 }):wins()
end

function TestTurns.test_other_fields_are_no_turn()
  local calls = 0
  for _, moves in ipairs {
    -- It flips, but decides nothing.
    function(state, move)
      if state[1] > 0 then move { state[1] - 1, 1 - state[2] } end
    end,
    -- It decides, but not every move flips it.
    function(state, move)
      if state[1] > 0 then move { state[1] - 1, 1 - state[2] } end
      if state[1] > 1 and state[2] == 0 then move { state[1] - 2, 0 } end
    end,
    -- It never flips back.
    function(state, move)
      calls = calls + 1
      if state[2] == 1 then move { state[1], 0 } end
    end,
  } do
    local position = nimber.game(moves) { 5, 1 }
    same((position + position):wins(), false)
    local known = position.game:stats().positions
    same({ (position + position):wins(), position.game:stats().positions }, { false, known })
  end
end
