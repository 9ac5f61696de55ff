-- Seeded random games of every kind against a plain brute force. They are large enough for the
-- search to learn an order, to forget, and to start threads.
-- sanitizers: off
local books = require "support.books"
local nimber = require "nimber"
local support = require "support"

require "support.compiling"

local same, raises = support.assert_same, support.assert_error

local OPPOSITE = { win = "loss", loss = "win", draw = "draw" }
local SIGN = { win = 1, draw = 0, loss = -1 }

local KINDS = {
  normal = {},
  misere = { misere = true },
  sums = { splits = true },
  draws = { ends = true },
  ["draws, again"] = { ends = true, again = true },
  ["partisan, again"] = { partisan = true, again = true },
  ["partisan, again, misere"] = { partisan = true, again = true, misere = true },
  scores = { scoring = 6 },
  ["scores, again"] = { scoring = 6, again = true },
  ["huge scores"] = { scoring = 1 << 40, again = true },
}

-- Nodes lie in layers, and each move goes down by one or two.
local function random_graph(kind, layers, width)
  local options, endings = {}, {}
  for node = 1, layers * width do
    local layer = (node - 1) // width
    options[node] = {}
    endings[node] = kind.ends
        and math.random(layer == 0 and 1 or 40) == 1
        and ({ "win", "loss", "draw", "draw" })[math.random(4)]
      or false
    for index = 1, layer > 0 and math.random(100) > 1 and math.random(2, 6) or 0 do
      options[node][index] = {
        math.max(layer - math.random(2), 0) * width + math.random(width),
        kind.scoring and math.random(-kind.scoring, kind.scoring) or 0,
        kind.again and math.random(4) == 1 or false,
        kind.splits and layer > 3 and math.random(6) == 1 and math.random(3 * width) or false,
      }
    end
  end
  return options, endings
end

-- Every move leads to a smaller node, so one pass finds all values.
local function brute_force(kind, options, endings)
  local known = {}
  for node, moves in ipairs(options) do
    local own =
      { grundy = kind.misere and #moves == 0 and 1 or 0, score = 0, winning = {}, remoteness = 0 }
    own.outcome = endings[node] or kind.scoring and "draw" or kind.misere and "win" or "loss"
    local seen, best = {}, nil
    for index, option in ipairs(endings[node] and {} or moves) do
      local after = known[option[1]]
      local value = after.grundy ~ (option[4] and known[option[4]].grundy or 0)
      local outcome = option[3] and after.outcome or OPPOSITE[after.outcome]
      local score = option[2] + (option[3] and after.score or -after.score)
      if kind.splits then outcome = value == 0 and "win" or "loss" end
      if kind.scoring then outcome = score > 0 and "win" or score < 0 and "loss" or "draw" end
      local worth = kind.scoring and score or SIGN[outcome] * (1000 - after.remoteness)
      seen[value] = true
      if outcome == "win" then table.insert(own.winning, index) end
      if not best or worth > best then
        best, own.best, own.outcome, own.score = worth, index, outcome, score
        own.remoteness = after.remoteness + 1
      end
    end
    while seen[own.grundy] do
      own.grundy = own.grundy + 1
    end
    known[node] = own
  end
  return known
end

-- A state is its node, as an integer, a pair of wide words or a long string.
local PADDING = ("-"):rep(20)
local function state_of(form, node)
  return form == 1 and node or form == 2 and { node << 40, node } or PADDING .. node
end
local function node_of(form, state)
  return form == 1 and state or form == 2 and state[2] or tonumber(state:sub(21))
end

local function new_game(kind, options, endings, form, fields)
  local rules = { misere = kind.misere, partisan = kind.partisan, scoring = kind.scoring ~= nil }
  rules.fixed = true
  function rules.moves(state, move)
    for index, option in ipairs(options[node_of(form, state)] or {}) do
      local to = state_of(form, option[1])
      if option[4] then to = nimber.sum(to, state_of(form, option[4])) end
      if move(option[3] and nimber.again(to) or to, index, option[2]) then return end
    end
  end
  rules.result = kind.ends and function(state)
    return endings[node_of(form, state)]
  end
  for name, value in pairs(fields) do
    rules[name] = value
  end
  if fields.bounds then rules.bounds = { 1, #options } end
  rules.estimate = fields.estimate
    and function(state)
      return node_of(form, state) * 7919 % 101 - 50.5
    end
  return nimber.game(rules)
end

local QUERIES = {
  function(position, known)
    same(position:outcome(), known.outcome)
  end,
  function(position, known)
    same(position:wins(), known.outcome == "win")
  end,
  function(position, known)
    local search = position:search()
    local outcome
    repeat
      outcome = search:step(1e-4)
    until outcome
    same(outcome, known.outcome)
  end,
  function(position, known)
    local labels = {}
    for index, move in ipairs(position:winning_moves()) do
      labels[index] = move.label
    end
    same(labels, known.winning)
    same((position:winning_move() or {}).label, known.winning[1])
  end,
  function(position, known, kind)
    if not kind.splits then same((position:best_move() or {}).label, known.best) end
  end,
  function(position, known, kind)
    if kind.scoring then same(position:score(), known.score) end
    if position.game.has_values then same(position:grundy(), known.grundy) end
  end,
  function(position, known, kind)
    if kind.scoring or kind.splits or known.outcome == "draw" then return end
    same(position:remoteness(), known.remoteness)
  end,
}

local function agree(seed, layers, width, make)
  local names = {}
  for name in pairs(KINDS) do
    table.insert(names, name)
  end
  table.sort(names)
  for number, name in ipairs(names) do
    math.randomseed(seed, number)
    local kind = KINDS[name]
    local options, endings = random_graph(kind, layers, width)
    local known = brute_force(kind, options, endings)
    local game, form
    for round = 0, 15 do
      if round % 8 == 0 then
        game, form = make(kind, options, endings, number % 3 + 1, game)
      end
      local node, query = #options - math.random(0, 3 * width), math.random(#QUERIES)
      local ok, problem = pcall(QUERIES[query], game(state_of(form, node)), known[node], kind)
      assert(ok, ("%s, seed %d, query %d: %s"):format(name, seed, query, problem))
    end
    game:clear()
  end
end

local function with(fields, fixed_form)
  return function(kind, options, endings, form)
    return new_game(kind, options, endings, fixed_form or form, fields), fixed_form or form
  end
end

TestPruning = {}

function TestPruning.test_small_games()
  for seed = 1, 30 do
    agree(seed, 8, 4, with { estimate = seed % 2 == 0 or nil })
  end
end

function TestPruning.test_a_learned_order()
  agree(1, 24, 300, with {})
end

function TestPruning.test_a_misleading_estimate()
  agree(2, 24, 300, with { estimate = true })
end

function TestPruning.test_bounds()
  agree(3, 24, 300, with({ bounds = true }, 1))
end

-- Then an interpreted rule's options are looked up one behind the rule.
function TestPruning.test_a_large_memo()
  agree(7, 16, 100, function(kind, options, endings)
    local game = new_game(kind, options, endings, 2, {})
    for node = 1, 15000 do
      game(state_of(2, #options + node)):wins()
    end
    assert(game:stats().bytes > 1 << 19)
    return game, 2
  end)
end

function TestPruning.test_a_memo_that_keeps_forgetting()
  collectgarbage()
  agree(4, 13, 1000, with({ limits = { memory = 100000 } }, 2))
end

function TestPruning.test_compiled_on_two_threads()
  support.skip_without_compiler()
  agree(5, 24, 300, with { compile = true, estimate = true, limits = { threads = 2 } })
end

function TestPruning.test_through_a_book()
  books.needs "sqlite"
  local path = support.temporary_directory().path .. "/results.book"
  agree(6, 24, 300, function(kind, options, endings, form, earlier)
    if earlier then earlier:book(false) end
    return new_game(kind, options, endings, form, { id = tostring(kind), version = 1 }):book(path),
      form
  end)
end

function TestPruning.test_a_cycle_is_reported_or_does_not_matter()
  local reported, answered = 0, 0
  for seed = 1, 200 do
    math.randomseed(seed)
    local kind = KINDS["draws, again"]
    local options, endings = random_graph(kind, 6, 4)
    table.insert(options[math.random(5, 16)], 1, { math.random(17, 24), 0, false, false })
    local truth = new_game(kind, options, endings, 1, { loopy = true })(24):outcome()
    local position = new_game(kind, options, endings, 1, {})(24)
    local ok, outcome = pcall(position.outcome, position)
    same(ok and outcome or outcome.code, ok and truth or "cycle")
    reported, answered = reported + (ok and 0 or 1), answered + (ok and 1 or 0)
  end
  assert(reported > 0 and answered > 0)
end

function TestPruning.test_a_hopeless_search_still_ends()
  local rules = require("nimber.core").definition(nimber.games.domineering(8, 8).game)
  local position = nimber.game { moves = rules.moves, compile = support.has_compiler } { 0, 0 }
  raises("limit", "memory", position.outcome, position, { memory = 150000 })
end
