-- Every query on seeded random game graphs, against a plain brute force.

local brute_force = require "support.brute_force"
local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same = support.assert_same
local GRAPHS = support.sanitized and 40 or 150
local OUTCOMES = { "win", "loss", "draw" }

-- Each form of state takes its own way through the codec and the memo.
local FORMS = {
  {
    function(n)
      return n
    end,
    function(s)
      return s
    end,
  },
  {
    function(n)
      return -n * 1000000007
    end,
    function(s)
      return -s // 1000000007
    end,
  },
  {
    function(n)
      return { n, 7 }
    end,
    function(s)
      return s[1]
    end,
  },
  {
    function(n)
      return { at = { n }, [-3] = "x" }
    end,
    function(s)
      return s.at[1]
    end,
  },
  {
    function(n)
      return "node " .. n
    end,
    function(s)
      return tonumber(s:sub(6))
    end,
  },
}

local function random_graph(kind)
  local graph = { size = math.random(1, 14), endings = {} }
  for node = 1, graph.size do
    graph[node] = {}
    local targets = kind.loopy and graph.size or node - 1
    for i = 1, targets > 0 and math.random(0, kind.loopy and 3 or 6) or 0 do
      graph[node][i] = { to = math.random(targets), points = kind.scoring and math.random(-9, 9) }
    end
    if kind.result and math.random(4) == 1 then graph.endings[node] = OUTCOMES[math.random(3)] end
  end
  return graph
end

local function game_of(graph, kind)
  local encode, decode = table.unpack(FORMS[math.random(#FORMS)])
  local heeds_hint = math.random(2) == 1
  local game = nimber.game {
    misere = kind.misere,
    loopy = kind.loopy,
    scoring = kind.scoring,
    result = kind.result and function(state)
      return graph.endings[decode(state)]
    end,
    moves = function(state, move)
      for label, option in ipairs(graph[decode(state)]) do
        if move(encode(option.to), label, option.points or nil) and heeds_hint then return end
      end
    end,
  }
  return function(node)
    return game(encode(node))
  end
end

local labels = support.labels

local function labels_where(options, test)
  local list = {}
  for label, option in ipairs(options) do
    if test(option) then table.insert(list, label) end
  end
  return list
end

local function label_of(move)
  return move and move.label
end

local function stepped_outcome(position)
  local search = position:search()
  while true do
    local outcome = search:step(0)
    if outcome then return outcome end
  end
end

local OPPOSITE = { win = "loss", loss = "win", draw = "draw" }

local function strategy_checks(graph, kind, position, node)
  local function options_of(n)
    return graph[n]
  end
  local function ending(n)
    return graph.endings[n]
  end
  local known = brute_force.strategy(node, options_of, ending, kind.misere)
  local own, options = known[node], ending(node) and {} or graph[node]
  local winning = labels_where(options, function(o)
    return known[o.to].outcome == "loss"
  end)
  local quicker = labels_where(options, function(o)
    return known[o.to].outcome == "loss" and known[o.to].remoteness < own.remoteness
  end)
  local best = labels_where(options, function(o)
    local after = known[o.to]
    return after.outcome == OPPOSITE[own.outcome]
      and (own.outcome == "draw" or after.remoteness == own.remoteness - 1)
  end)
  return {
    function()
      same(position:outcome(), own.outcome)
    end,
    function()
      same(position:wins(), own.outcome == "win")
    end,
    function()
      same(stepped_outcome(position), own.outcome)
    end,
    function()
      same(#position:moves(), #options)
    end,
    function()
      same(labels(position:winning_moves()), winning)
    end,
    function()
      same(label_of(position:winning_move()), (kind.loopy and quicker or winning)[1])
    end,
    function()
      same(label_of(position:best_move()), best[1])
    end,
    function()
      same(select(2, position:explain():gsub("%(wins%)", "")), #winning)
    end,
    function()
      if own.outcome == "draw" then
        support.assert_error("unsupported", "draw", position.remoteness, position)
        for _, move in ipairs(position:line()) do
          same(move.to:outcome(), "draw")
        end
      else
        same(position:remoteness(), own.remoteness)
        same(#position:line(), own.remoteness)
      end
    end,
    function()
      if kind.loopy or kind.result then
        support.assert_error("unsupported", "Grundy", position.grundy, position)
      else
        same(position:grundy(), brute_force.grundy(options_of, kind.misere)(node))
      end
    end,
  }
end

local function score_checks(graph, _, position, node)
  local score = brute_force.score(function(n)
    return graph[n]
  end)
  local own = score(node)
  local winning = labels_where(graph[node], function(o)
    return o.points - score(o.to) > 0
  end)
  local best = labels_where(graph[node], function(o)
    return o.points - score(o.to) == own
  end)
  local outcome = own > 0 and "win" or own < 0 and "loss" or "draw"
  return {
    function()
      same(position:score(), own)
    end,
    function()
      same(position:outcome(), outcome)
    end,
    function()
      same(stepped_outcome(position), outcome)
    end,
    function()
      same(labels(position:winning_moves()), winning)
    end,
    function()
      same(label_of(position:winning_move()), winning[1])
    end,
    function()
      same(label_of(position:best_move()), best[1])
    end,
    function()
      local total = 0
      for turn, move in ipairs(position:line()) do
        total = total + (turn % 2 == 1 and move.points or -move.points)
      end
      same(total, own)
    end,
  }
end

-- The order is random, since what one query leaves in the memo must not mislead the next.
local function check_kind(kind, checks_of)
  for seed = 1, GRAPHS do
    math.randomseed(seed)
    local graph = random_graph(kind)
    local position_at, checks = game_of(graph, kind), {}
    for node = 1, graph.size do
      for _, check in ipairs(checks_of(graph, kind, position_at(node), node)) do
        table.insert(checks, math.random(#checks + 1), check)
      end
    end
    for _, check in ipairs(checks) do
      local ok, problem = pcall(check)
      if not ok then luaunit.fail(("seed %d: %s"):format(seed, problem)) end
    end
  end
end

TestRandomGraphs = {}

for name, kind in pairs {
  normal = {},
  misere = { misere = true },
  result = { result = true },
  misere_result = { misere = true, result = true },
  loopy = { loopy = true },
  loopy_misere = { loopy = true, misere = true },
  loopy_result = { loopy = true, result = true },
  scoring = { scoring = true },
} do
  TestRandomGraphs["test_" .. name] = function()
    check_kind(kind, kind.scoring and score_checks or strategy_checks)
  end
end
