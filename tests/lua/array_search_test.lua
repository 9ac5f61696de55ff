-- The search over the memo's array, which takes over from the general one in large games whose
-- states are numbered. With `shortcuts = false` the general search works alone.
local books = require "support.books"
local compiling = require "support.compiling"
local nimber = require "nimber"
local support = require "support"

local same, raises = support.assert_same, support.assert_error

require("nimber.compile.build").is_eager = true

local NODES = 6000

local KINDS = {
  { name = "normal" },
  { name = "misere", misere = true },
  { name = "large values", fan = 150 },
  { name = "scores", points = 5, again = true },
  { name = "wide scores", points = 1 << 45 },
}

-- Each move is { node or 0 for the end, points, again }, and leads to a smaller node.
local function random_graph(kind)
  local options = {}
  for node = 1, NODES do
    options[node] = {}
    local fan = kind.fan and node % 1000 < kind.fan and node % 1000 or math.random(3)
    for index = 1, (node < NODES - 500 and math.random(200) == 1) and 0 or fan do
      local to = node - (fan > 3 and index or index == 1 and math.random(2) or math.random(40))
      options[node][index] = {
        (to < 1 or index > 1 and math.random(300) == 1) and 0 or to,
        kind.points and math.random(-kind.points, kind.points) or 0,
        kind.again and to > 0 and math.random(4) == 1 or false,
      }
    end
    -- So that every node is reached.
    if node % 3 == 0 and #options[node] > 0 and node > 300 then
      table.insert(options[node], { node - 1 - node // 3 % 300, 0, false })
    end
  end
  return options
end

local function brute_force(kind, options)
  local values = { [0] = kind.misere and 1 or 0 }
  for node, moves in ipairs(options) do
    local seen, best, mex = {}, math.mininteger, 0
    for _, option in ipairs(moves) do
      local after = values[option[1]]
      seen[after], best = true, math.max(best, option[2] + (option[3] and after or -after))
    end
    while seen[mex] do
      mex = mex + 1
    end
    values[node] = #moves == 0 and values[0] or kind.points and best or mex
  end
  return values
end

-- How a node is written as a state, and read back. `n` is the node and `s` the state.
local FORMS = {
  { "n", "s" },
  { "n - 5000", "s + 5000", "{ -4999, 1000 }" },
  { "{ n // 80, n % 80 }", "s[1] * 80 + s[2]" },
  { "{ n // 80 + 3, n % 80 + 7 }", "s[1] * 80 + s[#s] - 247", "{ { 3, 90 }, { 7, 86 } }" },
  {
    "{ n % 7, n // 700, n // 7 % 100 }",
    "(function(t) return t[1] + 700 * t[2] + 7 * t[3] end)(s)",
    "{ { 0, 6 }, { 0, 9 }, { 0, 99 } }",
  },
  -- The rest do not suit the array, or not the compiled copy of the rule.
  { "n * 500009", "s // 500009" },
  { "{ n // 80 - 9, n % 80 }", "s[1] * 80 + s[2] + 720", "{ { -9, 70 }, { 0, 79 } }" },
  { "n", "math.tointeger(s / 1 + 0.0)" },
}

local RULES = [[
  local nimber, scoring, firsts, targets, gains, agains = ...
  local function moves(s, move)
    local node = $node
    for at = firsts[node], firsts[node + 1] - 1 do
      local n, points = targets[at], scoring and gains[at] or nil
      if n == 0 or agains[at] then
        move(n == 0 and nimber.over or nimber.again($state), "other", points)
      else
        move($state, n .. "", points)
      end
    end
  end
  return { moves = moves, bounds = $bounds, fixed = true }, function(n) return $state end]]

-- As arrays of numbers, which the compiler copies far sooner than a table for each move.
local function flatten(options)
  local firsts, targets, gains, agains = { 1 }, {}, {}, {}
  for node, moves in ipairs(options) do
    for _, option in ipairs(moves) do
      local at = #targets + 1
      targets[at], gains[at], agains[at] = table.unpack(option)
    end
    firsts[node + 1] = #targets + 1
  end
  return firsts, targets, gains, agains
end

local function agree(seed, form, fields, ask)
  for number, kind in ipairs(KINDS) do
    math.randomseed(seed, number)
    local options = random_graph(kind)
    local values = brute_force(kind, options)
    local text =
      RULES:gsub("%$(%a+)", { state = form[1], node = form[2], bounds = form[3] or "nil" })
    local rules, state_of = assert(load(text))(nimber, kind.points ~= nil, flatten(options))
    rules.misere, rules.scoring = kind.misere, kind.points ~= nil
    for name, value in pairs(fields) do
      rules[name] = value
    end
    local game = nimber.game(rules)
    for node = NODES, 1, -37 do
      local position = game(state_of(node))
      if ask then ask(position) end
      local value = kind.points and position:score() or position:grundy()
      same(value, values[node], ("%s, %s, node %d"):format(kind.name, form[1], node))
    end
    game:clear()
  end
end

TestArraySearch = {}

function TestArraySearch.test_interpreted()
  for seed, form in ipairs(FORMS) do
    agree(seed, form, { compile = false })
  end
end

function TestArraySearch.test_compiled()
  support.skip_without_compiler()
  for seed, form in ipairs(FORMS) do
    if not support.sanitized or seed == 4 then
      agree(10 + seed, form, { compile = true, limits = { threads = 1 } })
    end
  end
end

function TestArraySearch.test_two_threads()
  support.skip_without_compiler()
  support.skip_if_sanitized()
  for seed = 1, 4 do
    agree(20 + seed, FORMS[seed], { compile = true, limits = { threads = 2 } })
  end
end

function TestArraySearch.test_after_steps_that_left_only_bounds()
  support.skip_without_compiler()
  agree(30, FORMS[4], { compile = true }, function(position)
    local search = position:search()
    repeat
    until search:step(1e-4)
  end)
end

local function take_up_to_three(heap, move)
  for take = 1, math.min(3, heap) do
    move(heap - take)
  end
end

function TestArraySearch.test_a_long_game_takes_little_memory()
  support.skip_without_compiler()
  for _, game in ipairs { compiling.both(take_up_to_three) } do
    collectgarbage()
    same(game(300002):grundy { memory = 16 << 20, threads = 1 }, 300002 % 4)
    same(game:stats().positions, 300003)
    game:clear()
    raises("limit", "memory", game(300002).grundy, game(300002), {
      memory = 16 << 20,
      shortcuts = false,
    })
  end
end

-- In so little memory the general search could not do the first query.
function TestArraySearch.test_a_book_gets_every_value()
  support.skip_without_compiler()
  books.needs "sqlite"
  local directory <close> = support.temporary_directory()
  for _, compile in ipairs { false, true } do
    local rules =
      { moves = take_up_to_three, id = tostring(compile), version = 1, compile = compile }
    local game = nimber.game(rules):book(directory.path .. "/results.book")
    collectgarbage()
    same(game(300002):grundy { memory = 16 << 20, threads = 1 }, 300002 % 4)
    game:clear()
    for heap = 100, 300000, 997 do
      same(game(heap):grundy { positions = 1 }, heap % 4)
    end
    game:book(false):clear()
  end
end

function TestArraySearch.test_wythoff_by_its_theorem()
  support.skip_without_compiler()
  local _, game = compiling.both(function(heaps, move)
    local a, b = heaps[1], heaps[2]
    for take = 1, math.max(a, b) do
      if take <= a then move { a - take, b } end
      if take <= b then move { a, b - take } end
      if take <= a and take <= b then move { a - take, b - take } end
    end
  end)
  game({ 170, 170 }):grundy { threads = 1 }
  same(game:stats().positions, 171 * 171)
  for difference = 0, 60 do
    local smaller = math.floor(difference * (1 + math.sqrt(5)) / 2)
    same(game({ smaller, smaller + difference }):grundy(), 0)
    same(game({ difference + 100, 0 }):grundy(), difference + 100)
  end
end

-- The array numbers either integers or pairs, and here the pairs come while the search is paused.
function TestArraySearch.test_a_paused_search_does_not_take_pairs_for_integers()
  local function moves(state, move)
    if type(state) == "number" then
      if state > 0 then move(state - 1, nil, -1) end
    elseif state[1] + state[2] > 0 then
      if state[1] > 0 then move({ state[1] - 1, state[2] }, nil, 1000) end
      if state[2] > 0 then move({ state[1], state[2] - 1 }, nil, 1000) end
    end
  end
  for _, heap in ipairs { 100000, 100001 } do
    for _, steps in ipairs { 10, 30, 100 } do
      local game = nimber.game { moves = moves, scoring = true, compile = false }
      local search = game(heap):search()
      for _ = 1, steps do
        search:step(1e-4)
      end
      same(game({ 30, 31 }):score(), 1000)
      repeat
      until search:step(1)
      same(game(heap):score(), -(heap % 2))
    end
  end
end

-- A long game in which one position, far from the start, does something else.
local SURPRISING = [[
  local nimber, scratch = ..., {}
  local function pass_on(move, n) move(n) end
  return function(n, move)
    if n == 7 then %s end
    if n > 0 then move(n - 1) end
  end]]

local function ask(game, limits)
  local position = game(30000)
  local ok, result = pcall(position[game.has_values and "grundy" or "score"], position, limits)
  return ok and result or { result.code, result.message }
end

function TestArraySearch.test_surprises_give_what_the_general_search_gives()
  support.skip_without_compiler()
  for _, case in ipairs {
    { "move(nimber.sum(1, 2))" },
    { "move { 1, 2 }", code = "rule" },
    { "move(-1)" },
    { "move(1 << 50) return", limits = { depth = 40000 }, code = "limit" },
    { "move(5.0)" },
    { "pass_on(move, 5)" },
    { "scratch[1] = n move(5)" },
    { "move(5) return 1" },
    { "return { 5 }", code = "rule" },
    { "move(20000)", code = "cycle" },
    { "move(7)", code = "cycle" },
    { "error 'no'", code = "rule" },
    { "move(5, nil, 1)", code = "rule" },
    { "move(nimber.again(5))", code = "unsupported" },
    { "move(30001)", bounds = { 0, 30000 }, code = "state" },
    { "move(5, nil, 1 << 60)", scoring = true },
    { "move(5, nil, math.maxinteger)", scoring = true },
    { "move(5, nil, math.mininteger)", scoring = true, code = "limit" },
    { "", limits = { depth = 29999 }, code = "limit" },
    { "", limits = { depth = 30001 } },
  } do
    local moves = assert(load(SURPRISING:format(case[1])))(nimber)
    local rules = { moves = moves, scoring = case.scoring, bounds = case.bounds }
    local depth = (case.limits or {}).depth
    local expected = ask(nimber.game(rules), { shortcuts = false, depth = depth })
    same(type(expected) == "table" and expected[1] or nil, case.code, case[1])
    local games = support.sanitized and { nimber.game(rules) } or { compiling.both(rules) }
    for _, game in ipairs(games) do
      same(ask(game, { depth = depth, threads = 1 }), expected, case[1])
    end
  end
end

function TestArraySearch.test_limits_stop_it()
  support.skip_without_compiler()
  for _, game in ipairs { compiling.both(take_up_to_three) } do
    local position = game(1000000)
    raises("limit", "50000 positions", position.grundy, position, { positions = 50000 })
  end
  local endless = assert(load(SURPRISING:format "while true do move(0) end"))(nimber)
  for _, game in ipairs { compiling.both(endless) } do
    same(ask(game, { seconds = 0.2 })[1], "limit")
  end
end
