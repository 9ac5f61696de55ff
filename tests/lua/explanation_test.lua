-- p:explanation(), against plain solvers and against the text of p:explain().

local brute_force = require "support.brute_force"
local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same = support.assert_same

local NODES, SEEDS = 12, 25
local OPPOSITES = { win = "loss", loss = "win", draw = "draw" }

-- A game on a random graph, whose edges go down unless it is loopy.
local function random_game(seed, fields)
  math.randomseed(seed)
  local edges = {}
  for node = 1, NODES do
    edges[node] = {}
    for to = 1, fields.loopy and NODES or node - 1 do
      if math.random(5) == 1 then
        table.insert(
          edges[node],
          { to = to, points = fields.scoring and math.random(-3, 3) or nil }
        )
      end
    end
  end
  function fields.moves(node, move)
    for _, edge in ipairs(edges[node]) do
      move(edge.to, edge.to, edge.points)
    end
  end
  return nimber.game(fields), function(node)
    return edges[node]
  end
end

local function outcome_of(number)
  return number > 0 and "win" or number < 0 and "loss" or "draw"
end

-- `expect(options)` gives the fields of a node, and those of an edge.
local function compare(fields, expect)
  local function worth(found)
    return { found.outcome, found.grundy, found.score, found.remoteness }
  end
  for seed = 1, SEEDS do
    local game, options = random_game(seed, fields)
    local of_node, of_edge = expect(options)
    for node = 1, NODES do
      local found = game(node):explanation()
      same(worth(found), worth(of_node(node)))
      same(#found.moves, #options(node))
      for index, edge in ipairs(options(node)) do
        same({ found.moves[index].label, found.moves[index].to.state }, { edge.to, edge.to })
        same(worth(found.moves[index]), worth(of_edge(edge)))
      end
    end
  end
end

TestExplanation = {}

function TestExplanation.test_grundy_values()
  compare({}, function(options)
    local grundy = brute_force.grundy(options)
    return function(node)
      return { grundy = grundy(node), outcome = grundy(node) > 0 and "win" or "loss" }
    end, function(edge)
      return { grundy = grundy(edge.to), outcome = grundy(edge.to) == 0 and "win" or "loss" }
    end
  end)
end

function TestExplanation.test_scores_count_the_points_of_the_move()
  compare({ scoring = true }, function(options)
    local score = brute_force.score(options)
    local function worth(points)
      return { score = points, outcome = outcome_of(points) }
    end
    return function(node)
      return worth(score(node))
    end, function(edge)
      return worth(edge.points - score(edge.to))
    end
  end)
end

local function strategy(options, node, is_misere)
  return brute_force.strategy(node, options, function() end, is_misere)[node]
end

function TestExplanation.test_remoteness_and_draws()
  compare({ loopy = true }, function(options)
    return function(node)
      return strategy(options, node)
    end, function(edge)
      local known = strategy(options, edge.to)
      return { outcome = OPPOSITES[known.outcome], remoteness = known.remoteness }
    end
  end)
end

function TestExplanation.test_misere_play_has_only_outcomes()
  compare({ misere = true }, function(options)
    return function(node)
      return { outcome = strategy(options, node, true).outcome }
    end, function(edge)
      return { outcome = OPPOSITES[strategy(options, edge.to, true).outcome] }
    end
  end)
end

function TestExplanation.test_the_text_says_the_same()
  local position = nimber.games.nim(1, 2)
  local found = position:explanation()
  local lines = { "nim(1) + nim(2) is a win for the player to move." }
  for _, move in ipairs(found.moves) do
    local wins = move.outcome == "win" and "  (wins)" or ""
    table.insert(lines, ("  %s: %s%s"):format(move, move.reason, wins))
  end
  table.insert(lines, found.conclusion)
  same(position:explain(), table.concat(lines, "\n"))
  support.assert_contains(found.conclusion, "1 xor 2 = 3.\n")
  same(position:play(found.moves[2]), nimber.games.nim(1, 1))
end

function TestExplanation.test_a_value_stays_with_its_move_when_the_rule_shuffles()
  local game = nimber.game(function(n, move)
    local first = math.random(0, 2)
    for offset = 0, 2 do
      local take = (first + offset) % 3 + 1
      if take <= n then move(n - take, take) end
    end
  end)
  for _ = 1, 20 do
    for _, move in ipairs(game(10):explanation().moves) do
      same(move.grundy, (10 - move.label) % 4)
    end
  end
end

function TestExplanation.test_a_finished_game_and_a_limit()
  local found = nimber.games.nim(0):explanation()
  same({ found.outcome, found.grundy, #found.moves }, { "loss", 0, 0 })
  luaunit.assertStrContains(found.conclusion, "The game is over")
  local position = nimber.games.wythoff(30, 40):misere()
  support.assert_error("limit", "positions", position.explanation, position, { positions = 5 })
end
