-- choose and think, against the brute-force solver on small games and by their play on large ones.

local brute_force = require "support.brute_force"
local luaunit = require "luaunit"
local nimber = require "nimber"
local opponents = require "support.opponents"
local support = require "support"

local same, raises, games = support.assert_same, support.assert_error, nimber.games
local OPPOSITE = { win = "loss", loss = "win", draw = "draw" }

local function random_graph(size, is_loopy)
  local graph = {}
  for node = 1, size do
    graph[node] = {}
    for _ = 1, (node > 1 or is_loopy) and math.random(0, 4) or 0 do
      local to = math.random(is_loopy and size or node - 1)
      table.insert(graph[node], { to = to, points = math.random(-5, 9) })
    end
  end
  return graph
end

local function game_on(graph, rules)
  function rules.moves(node, move)
    for index, edge in ipairs(graph[node]) do
      local to = edge.again and nimber.again(edge.to) or edge.to
      move(to, index, rules.scoring and edge.points or nil)
    end
  end
  return nimber.game(rules)
end

local function think(position, options)
  local thinker <close> = position:think(options)
  repeat
  until thinker:step(0)
  return thinker:move()
end

local function choose(position, options)
  return position:choose(options)
end

-- Small budgets leave the proving to the heuristic search, or to nobody. Ample ones must prove.
local function each_way(action)
  for _, positions in ipairs { 2, 10, 60, 1000000 } do
    action(choose, { positions = positions, seconds = 60 }, positions > 60)
    action(think, { positions = positions, seed = positions }, positions > 60)
  end
  action(choose, { strength = 0.5, seconds = 60 }, false)
end

TestProofs = {}

function TestProofs.test_an_outcome_is_right_and_the_move_keeps_it()
  math.randomseed(1)
  for round = 1, 48 do
    local is_loopy, misere = round % 2 == 0, round % 3 == 0
    local graph, endings = random_graph(30, is_loopy), { [3] = "draw", [5] = "win", [7] = "loss" }
    local function ending(node)
      return round % 8 >= 4 and endings[node] or nil
    end
    local function options_of(node)
      return graph[node]
    end
    local game = game_on(graph, {
      loopy = is_loopy,
      misere = misere,
      result = round % 8 >= 4 and ending or nil,
      estimate = round > 24 and math.sin or nil,
    })
    for node = 20, 30 do
      local known = brute_force.strategy(node, options_of, ending, misere)
      each_way(function(ask, options, is_ample)
        if math.random(2) == 1 then game:clear() end
        local move, outcome = ask(game(node), options)
        same(move == nil, #graph[node] == 0)
        if outcome or is_ample then same(outcome, known[node].outcome) end
        if outcome and move then same(OPPOSITE[known[move.to.state].outcome], outcome) end
        if is_ample and move and is_loopy and outcome == "win" then
          same(known[move.to.state].remoteness, known[node].remoteness - 1)
        end
      end)
    end
  end
end

function TestProofs.test_points_and_moving_again()
  math.randomseed(2)
  for round = 1, 30 do
    local graph, scores, wins = random_graph(25), {}, {}
    local function worth(edge)
      return edge.points + (edge.again and 1 or -1) * scores[edge.to]
    end
    for node, edges in ipairs(graph) do
      for _, edge in ipairs(edges) do
        edge.again = math.random(3) == 1
        scores[node] = math.max(scores[node] or math.mininteger, worth(edge))
        wins[node] = wins[node] or wins[edge.to] == edge.again
      end
      scores[node], wins[node] = scores[node] or 0, wins[node] or false
    end
    local estimate = round % 2 == 0 and math.sin or nil
    local scored = game_on(graph, { scoring = true, estimate = estimate })
    local partisan = game_on(graph, { partisan = true, estimate = estimate })
    for node = 20, 25 do
      each_way(function(ask, options, is_ample)
        scored:clear()
        partisan:clear()
        local move, outcome = ask(scored(node), options)
        local sign = scores[node] > 0 and "win" or scores[node] < 0 and "loss" or "draw"
        if outcome or is_ample then same(outcome, sign) end
        if move and is_ample then same(worth(graph[node][move.label]), scores[node]) end
        move, outcome = ask(partisan(node), options)
        if outcome or is_ample then same(outcome, wins[node] and "win" or "loss") end
        if outcome == "win" then same(wins[move.to.state], move.again == true) end
      end)
    end
  end
end

function TestProofs.test_families_and_sums()
  for _, position in ipairs {
    games.nim(1 << 50, 3),
    games.nim(3, 5, 6),
    games.kayles(1000000) + games.nim(9),
    games.laskers_nim(1000000007),
    (games.kayles(9) + games.nim(2)):misere(),
    games.cram(4, 5) + games.wythoff(3, 7),
    games.chomp(4, 6),
    games.can_i_win(20, 150),
    games.thirty_one(),
    games.notakto(2),
  } do
    for _, ask in ipairs { choose, think } do
      local move, outcome = ask(position, { seconds = 60 })
      same(outcome, position:outcome())
      same(OPPOSITE[position:play(move):outcome()], outcome)
    end
  end
end

function TestProofs.test_a_finished_game_has_no_move()
  same({ games.nim(0):choose() }, { nil, "loss" })
  same({ games.nim(0):misere():choose { strength = 0 } }, { nil, "win" })
  same({ games.can_i_win(3, 0):think():move() }, { nil, "win" })
end

function TestProofs.test_a_lost_player_leaves_the_most_ways_to_err()
  local graph = { {}, { 1 }, { 2 }, { 3, 3, 3 }, { 3, 2, 2 }, { 3, 3, 2 }, { 1, 2, 2, 2 } }
  table.insert(graph, { 4, 7, 5, 6 })
  local game = nimber.game(function(node, move)
    for _, to in ipairs(graph[node]) do
      move(to)
    end
  end)
  local move, outcome = game(8):choose { seconds = 60 }
  same({ move.to.state, outcome }, { 5, "loss" })
end

TestLargeGames = {}

function TestLargeGames.test_there_is_always_a_legal_move()
  local endless = nimber.game(function(n, move)
    for step = 1, math.maxinteger do
      move(n + step)
    end
  end)
  for _, position in ipairs {
    games.cram(9, 9),
    games.chomp(30, 31),
    games.can_i_win(60, 1300),
    games.kayles(500):misere(),
  } do
    for _, options in ipairs { { positions = 1 }, { seconds = 1e-9 }, { seconds = 0.02 } } do
      local move = position:choose(options)
      same(position:play(move), move.to)
    end
    luaunit.assertNotNil(position:think():move())
  end
  luaunit.assertNotNil(endless(0):choose { seconds = 0.05 })
  luaunit.assertNotNil(opponents.hex()():choose { seconds = 0.05, memory = 200000 })
end

function TestLargeGames.test_it_beats_random_play()
  local engine = opponents.engine { positions = 4000 }
  same(opponents.wins(opponents.connect_four(), engine, opponents.random, 4), 4)
end

function TestLargeGames.test_it_follows_the_estimate_and_sees_a_threat()
  local function estimate(state)
    return (state[1] >> 42 & 1) - ((state[1] ~ state[2]) >> 42 & 1)
  end
  local start = opponents.connect_four { estimate = estimate }()
  same(start:choose({ positions = 2000, seed = 1 }).label, 7)
  local threatened = start:play(2):play(3):play(2):play(3):play(2)
  same(threatened:choose({ positions = 2000, seed = 1 }).label, 2)
end

function TestLargeGames.test_a_seed_and_positions_repeat_the_game()
  local function line(game, ask, seed, strength)
    local position, labels = game(), {}
    for index = 1, 8 do
      local move = ask(position, { positions = 1500, seed = seed, strength = strength })
      position, labels[index] = move and move.to or position, move and move.label or 0
    end
    return table.concat(labels, " ")
  end
  for _, strength in ipairs { 0, 0.4, 1 } do
    local game = opponents.connect_four()
    local first = line(game, choose, 7, strength)
    same(line(game, choose, 7, strength), first)
    same(line(opponents.connect_four(), think, 7, strength), first)
    luaunit.assertNotEquals(line(game, choose, 8, strength), first)
  end
end

function TestLargeGames.test_work_carries_over()
  local heap = games.wythoff(40, 70):misere()
  heap.game:clear()
  local tries = 1
  while not select(2, heap:choose { positions = 1000 }) do
    tries = tries + 1
    luaunit.assertTrue(tries < 1000)
  end
  luaunit.assertTrue(tries > 1)
end

function TestLargeGames.test_a_loopy_sum_in_short_steps()
  local ring = nimber.game {
    loopy = true,
    moves = function(n, move)
      if n > 0 then move(n - 1) end
      if n > 2 and n % 3 == 0 then move(n + 1) end
    end,
  }
  for n = 0, 12 do
    local sum = games.kayles(n % 5) + ring(n) + ring(2)
    local thinker = sum:think { seconds = 60, seed = n }
    repeat
    until thinker:step(1e-5)
    local move, outcome = thinker:move()
    same(outcome, sum:outcome())
    if outcome == "win" then same(move.to:outcome(), "loss") end
  end
end

function TestLargeGames.test_strength_0_makes_every_move()
  local seen = {}
  for seed = 1, 100 do
    seen[games.nim(5):choose({ strength = 0, seed = seed }).label] = true
  end
  same(seen, { true, true, true, true, true })
end

TestMisuse = {}

function TestMisuse.test_options()
  local heap = games.nim(3)
  raises("argument", "from 0 to 1", heap.choose, heap, { strength = 1.5 })
  raises("argument", "from 0 to 1", heap.think, heap, { strength = 0 / 0 })
  raises("argument", "seed", heap.choose, heap, { seed = 0.5 })
  raises("argument", "strength", heap.choose, heap, { strenght = 1 })
  raises("argument", "seconds", heap.choose, heap, { seconds = 0 })
end

function TestMisuse.test_errors_and_cancelling_reach_the_caller()
  local broken = nimber.game(function(n, move)
    assert(n > 2, "too small")
    move(n - 1)
    move(n - 2)
  end)(9)
  raises("rule", "too small", broken.choose, broken)
  local board = games.cram(9, 9)
  local function cancel()
    return false
  end
  raises("cancelled", "progress", board.choose, board, { progress = cancel })
end

function TestMisuse.test_a_thinker_that_is_stale_busy_or_closed()
  local thinker
  local game = nimber.game {
    fixed = true,
    moves = function()
      thinker:close()
    end,
  }
  thinker = game(1):think()
  raises("rule", "its own step", thinker.step, thinker, 1)
  raises("argument", "0 seconds or more", thinker.step, thinker, -1)
  game:clear()
  raises("argument", "cleared", thinker.move, thinker)
  thinker:close()
  raises("argument", "closed", thinker.step, thinker, 1)
end
