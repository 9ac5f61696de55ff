-- `result` in a scoring game, against plain negamax.
local books = require "support.books"
local compiling = require "support.compiling"
local nimber = require "nimber"
local support = require "support"

local same, raises, contains = support.assert_same, support.assert_error, support.assert_contains

local function negamax(rules, state, known)
  if known[state] then return known[state] end
  local best = rules.result(state)
  if not best then
    rules.moves(state, function(to, _, points)
      local is_again = type(to) == "userdata"
      local after = negamax(rules, is_again and rules.again_to[to] or to, known)
      best = math.max(best or math.mininteger, (points or 0) + (is_again and after or -after))
    end)
  end
  known[state] = best or 0
  return known[state]
end

-- A node with final points has moves too, which nobody may make.
local function random_rules(size)
  local edges, finals, again_to = {}, {}, {}
  for node = 1, size do
    edges[node], finals[node] = {}, math.random(4) == 1 and math.random(-9, 9)
    for index = 1, node > 1 and math.random(0, 3) or 0 do
      local to = math.random(node - 1)
      local again = math.random(4) == 1 and nimber.again(to)
      edges[node][index] = { to = again or to, points = math.random(-2, 4) }
      if again then again_to[again] = to end
    end
  end
  local function moves(node, move)
    for index, edge in ipairs(edges[node]) do
      move(edge.to, index, edge.points)
    end
  end
  local function result(node)
    return finals[node]
  end
  return { scoring = true, moves = moves, result = result }, {
    moves = moves,
    result = result,
    again_to = again_to,
  }
end

local function outcome_of(score)
  return score > 0 and "win" or score < 0 and "loss" or "draw"
end

-- Takes 1 or 2, for a point each. Play ends at 2 or less, where the mover pays for what is left.
local function sticks(fields)
  local rules = fields or {}
  rules.scoring = true
  function rules.moves(n, move)
    move(n - 1, 1, 1)
    move(n - 2, 2, 2)
  end
  rules.result = rules.result or function(n)
    if n <= 2 then return -5 * n end
  end
  return rules
end

TestFinalPoints = {}

function TestFinalPoints.test_every_query_agrees_with_negamax()
  math.randomseed(1)
  for round = 1, 12 do
    local definition, rules = random_rules(25)
    definition.bounds = round % 3 == 0 and { 1, 25 } or nil
    definition.estimate = round % 2 == 0
        and function(node)
          assert(not rules.result(node), "an ended game needs no estimate")
          return node % 3
        end
      or nil
    local game, known = nimber.game(definition), {}
    local function worth(move)
      return move.points + negamax(rules, move.to.state, known) * (move.again and 1 or -1)
    end
    for node = 25, 1, -1 do
      local p, score, winning = game(node), negamax(rules, node, known), 0
      same(p:outcome(), outcome_of(score))
      same(p:score(), score)
      for _, move in ipairs(p:moves()) do
        winning = winning + (worth(move) > 0 and 1 or 0)
      end
      same(#p:winning_moves(), winning)
      if rules.result(node) then same(p:moves(), {}) end
      same(p:best_move() and worth(p:best_move()), p:moves()[1] and score)
      local total, sign, last = 0, 1, p
      for _, move in ipairs(p:line()) do
        total, sign, last = total + sign * move.points, move.again and sign or -sign, move.to
      end
      same(total + sign * (rules.result(last.state) or 0), score)
    end
  end
end

function TestFinalPoints.test_the_opponent_plays_for_them()
  local rules = sticks()
  local game = nimber.game(rules)
  for n = 3, 12 do
    local move = game(n):choose { positions = 10000 }
    same(move.points - negamax(rules, move.to.state, {}), negamax(rules, n, {}))
  end
  same(game(2):choose(), nil)
end

function TestFinalPoints.test_a_long_game_is_searched_in_an_array()
  local rules, known = sticks(), {}
  for n = 1, 100000 do
    negamax(rules, n, known)
  end
  local game = nimber.game(rules)
  same(game(100000):score(), known[100000])
  assert(game:stats().bytes < 20 * 100000, game:stats().bytes)
end

function TestFinalPoints.test_an_ended_game_has_no_move_to_show_or_play()
  local p = nimber.game(sticks())(2)
  contains(p:explain(), "The game is over, and the rules give the final points: -10.")
  same(p:explanation().score, -10)
  raises("argument", "the game is over", p.play, p, { points = -10 })
  contains(nimber.game(sticks())(3):explain(), "1 now, less the opponent's -10, is 11")
  same(nimber.load(p:save(), p.game):score(), -10)
end

function TestFinalPoints.test_the_largest_points()
  local function result(n)
    if n <= 2 then return math.maxinteger end
  end
  local game = nimber.game(sticks { result = result })
  same(game(2):score(), math.maxinteger)
  same(game(3):score(), 2 - math.maxinteger)
end

function TestFinalPoints.test_points_that_are_no_integer()
  for _, wrong in ipairs { "win", "3", 1.5, true } do
    local p = nimber.game(sticks {
      result = function()
        return wrong
      end,
    })(5)
    raises("rule", "result must return the final points", p.score, p)
  end
  local p = nimber.game { moves = print, result = math.abs }(5)
  raises("rule", "must set scoring = true", p.outcome, p)
end

function TestFinalPoints.test_points_that_change_are_refused()
  local calls = 0
  local function result(n)
    calls = calls + 1
    if n <= 2 then return calls end
  end
  local p = nimber.game(sticks { result = result })(9)
  raises("unsupported", "not pure", p.score, p)
end

function TestFinalPoints.test_a_normalize_that_changes_them_is_found()
  local function normalize(n)
    return n == 2 and 1 or n
  end
  same((nimber.check(nimber.game(sticks())(9))), true)
  same((nimber.check(nimber.game(sticks { normalize = normalize })(9))), false)
end

function TestFinalPoints.test_compiled_rules_agree()
  support.skip_without_compiler()
  local function result(n)
    if n == 40 then return "3" end
    if n <= 2 then return n == 1 and 4 or -5 * n end
  end
  local interpreted, compiled = compiling.both(sticks { result = result })
  for _, n in ipairs { 1, 2, 3, 30, 40 } do
    compiling.assert_agree(interpreted, compiled, n, "score")
    compiling.assert_agree(interpreted, compiled, n, "moves")
  end
  compiled:clear()
  same(compiled(39):score { threads = 2 }, negamax(sticks { result = result }, 39, {}))
end

function TestFinalPoints.test_a_book_keeps_scores_for_the_same_points_only()
  books.needs "sqlite"
  local path = support.temporary_directory().path .. "/sticks.book"
  local function solve(price)
    local function result(n)
      if n <= 2 then return price * n end
    end
    local rules = sticks { id = "sticks", version = 1, result = result }
    local game = nimber.game(rules):book(path)
    same(game(30):score(), negamax(rules, 30, {}))
    game:book(false)
  end
  solve(3)
  local facts = books.count(path, "facts")
  assert(facts > 0)
  solve(3)
  solve(-7)
  assert(books.count(path, "facts") > facts)
end

function TestFinalPoints.test_in_the_sandbox()
  local rules = [[return nimber.game { scoring = true,
    moves = function(n, move) move(n - 1, 1, 1) end,
    result = function(n) if n == 0 then return 7 end end }]]
  local result = support.nimber({ "solve", "-", 3, "--sandbox" }, { input = rules })
  contains(result.stdout, "by 6")
end
