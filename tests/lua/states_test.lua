-- States are compared by value, and anything else is refused.

local core = require "nimber.core"
local nimber = require "nimber"
local support = require "support"

local same, raises = support.assert_same, support.assert_error
local still = nimber.game(function() end)

local nim = nimber.game(function(heaps, move)
  for i, heap in ipairs(heaps) do
    for left = heap - 1, 0, -1 do
      heaps[i] = left
      move(heaps, { i, heap - left })
    end
    heaps[i] = heap
  end
end)

local function random_state(depth)
  local kind = math.random(depth > 0 and 6 or 4)
  if kind == 1 then return math.random(0) >> math.random(0, 63) end
  if kind == 2 then return -math.random(0, 300) end
  if kind == 3 then return math.random(2) == 1 end
  if kind == 4 then return ('a\0"\n\255'):rep(math.random(0, 60)):sub(math.random(5)) end
  local state = {}
  for i = 1, math.random(0, math.random(8) == 1 and 40 or 4) do
    local key = kind == 5 and i or ({ math.random(-2, 5), "end", "k" .. i, "" })[math.random(4)]
    state[key] = random_state(depth - 1)
  end
  return state
end

TestStates = {}

function TestStates.test_random_states_come_back_as_they_went_in()
  math.randomseed(1)
  for _ = 1, 2000 do
    local state = random_state(3)
    same(still(state).state, state)
    same(load("return " .. nimber.format(state))(), state)
    same(still(state) == still(still(state).state), true)
  end
end

function TestStates.test_the_bytes_are_those_of_format_1()
  same(core.encode { 0, 191, 192, 256, -1, -257 }, "\xE6\0\xBF\xC0\xC0\xC1\1\0\xC8\0\xC9\1\0")
  same(core.encode { b = true, a = "x", [2] = false }, "\xD4\3\2\xD0\xD2\1a\xD2\1x\xD2\1b\xD1")
end

function TestStates.test_a_value_has_no_second_encoding()
  local array_as_map, unsorted = "\xD4\1\1\7", "\xD4\2\5\7\3\7"
  for _, bytes in ipairs {
    array_as_map,
    unsorted,
    "\xC0\5",
    "\xC1\0\xFF",
    "\xD3\1\1",
    "\1\1",
    "\xE1",
  } do
    raises("state", "not a valid", core.decode, bytes)
  end
end

function TestStates.test_equal_values_are_one_state()
  same(still(3.0) == still(3), true)
  same(still { 3.0, { 2 ^ 53 - 1 } } == still { 3, { (1 << 53) - 1 } }, true)
  same(still { [3] = "c", [1] = "a", [2] = "b" } == still { "a", "b", "c" }, true)
  same(still { [3] = 7, [1] = 5, [2] = 6 } == still { 5, 6, 7 }, true)
  same(still { x = 1, y = 2 } == still { y = 2, x = 1 }, true)
end

function TestStates.test_different_values_never_run_together()
  local states = { 3, "3", { 3 }, { "3" }, { { 3 } }, { [0] = 3 }, { 3, x = 1 }, { 3, nil, 3 } }
  for _, more in ipairs { true, false, 0, 1, (1 << 32) + 1, "", {}, { {} }, math.mininteger } do
    table.insert(states, more)
  end
  for i, a in ipairs(states) do
    for j, b in ipairs(states) do
      same(still(a) == still(b), i == j)
    end
  end
  same(nim({ 11, 11 }):grundy(), 0)
  same(nim({ 1, 111 }):grundy(), 110)
  same(nim({ 300 }):grundy(), 300)
end

function TestStates.test_integers_beyond_32_bits_keep_their_own_facts()
  local game = nimber.game(function(n, move)
    if n == 1 then move(0) end
  end)
  same(
    { game(1):wins(), game((1 << 32) + 1):wins(), game((1 << 48) + 1):wins() },
    { true, false, false }
  )
end

function TestStates.test_a_rule_edits_only_its_own_copy()
  local heaps = { 3, 4, 5 }
  local position = nim(heaps)
  same(position:grundy(), 2)
  same(heaps, { 3, 4, 5 })
  heaps[1], position.state[2] = 9, 9
  same(position.state, { 3, 4, 5 })
end

function TestStates.test_other_values_are_shown_and_refused()
  local itself = { 1 }
  itself[2] = { itself }
  raises("state", "is nil", still, nil)
  raises("state", "is 1.5", still, 1.5)
  raises("state", "nan", still, 0 / 0)
  raises("state", "e+18", still, 2 ^ 60)
  raises("state", "e+18 at [2]", still, { 1, 2 ^ 60 })
  raises("state", "a function at .rule[1]", still, { rule = { print } })
  raises("state", "a metatable with __gc", still, setmetatable({ 1 }, { __gc = false }))
  raises("state", "contains itself", still, itself)
  raises("state", "true as a key", still, { [true] = 1 })
  raises("state", "0.5 as a key", still, { [0.5] = 1 })
  raises("state", "nimber.sum", still, { nimber.over })
  raises("argument", "one state, not 2", still, 3, 4)
  raises("argument", "no start", still)
end

function TestStates.test_the_same_values_are_refused_from_a_rule()
  for _, value in ipairs { 0.5, { 0.5 }, { 2 ^ 54 }, print } do
    local position = nimber.game(function(_, move)
      move(value)
    end)(7)
    raises("state", "on the state 7", position.wins, position)
  end
  local careless = nimber.game(function(_, move)
    pcall(move, 0.5)
  end)(7)
  raises("state", "caught an error", careless.wins, careless)
end

function TestStates.test_size_and_nesting_have_limits()
  local deep, wide = 1, { 1 }
  for _ = 1, 100 do
    deep = { deep }
  end
  same(still(deep).state, deep)
  raises("state", "100 tables", still, { deep })
  raises("state", "16777216 bytes", still, ("x"):rep(1 << 24))
  for _ = 1, 40 do
    wide = { wide, wide, ("x"):rep(1000) }
  end
  raises("state", "16777216 bytes", still, wide)
end
