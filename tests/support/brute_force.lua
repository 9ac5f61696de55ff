-- Plain solvers that use nothing of nimber's, as the oracle for random games.
--
-- A game is `options(node)`, an array of { to =, points = }, and `ending(node)`, the outcome where
-- the rules have ended the game. Nodes must be usable as table keys.

local brute_force = {}

local function memoised(solve)
  local known = {}
  local function value(node)
    if known[node] == nil then known[node] = solve(node, value) end
    return known[node]
  end
  return value
end

function brute_force.grundy(options, misere)
  return memoised(function(node, value)
    local moves, seen, mex = options(node), {}, 0
    if misere and #moves == 0 then return 1 end
    for _, move in ipairs(moves) do
      seen[value(move.to)] = true
    end
    while seen[mex] do
      mex = mex + 1
    end
    return mex
  end)
end

function brute_force.score(options)
  return memoised(function(node, score)
    local best
    for _, move in ipairs(options(node)) do
      best = math.max(best or math.mininteger, move.points - score(move.to))
    end
    return best or 0
  end)
end

local function reachable(root, options, ending)
  local nodes, moves_of = { root }, {}
  for _, node in ipairs(nodes) do
    if not moves_of[node] then
      moves_of[node] = ending(node) and {} or options(node)
      for _, move in ipairs(moves_of[node]) do
        table.insert(nodes, move.to)
      end
    end
  end
  return moves_of
end

local function decide(moves, known)
  local all_won = true
  for _, move in ipairs(moves) do
    local outcome = known[move.to] and known[move.to].outcome
    if outcome == "loss" then return "win" end
    all_won = all_won and outcome == "win"
  end
  return all_won and "loss"
end

-- Maps each node reachable from `root` to { outcome, remoteness }. Round n decides the nodes of
-- remoteness n from the earlier rounds' alone, so cycles need no care.
function brute_force.strategy(root, options, ending, misere)
  local moves_of, known = reachable(root, options, ending), {}
  for node, moves in pairs(moves_of) do
    if #moves == 0 then
      known[node] = { outcome = ending(node) or misere and "win" or "loss", remoteness = 0 }
    end
  end
  for round = 1, math.maxinteger do
    local decided = {}
    for node, moves in pairs(moves_of) do
      decided[node] = not known[node] and decide(moves, known) or nil
    end
    if not next(decided) then break end
    for node, outcome in pairs(decided) do
      known[node] = { outcome = outcome, remoteness = round }
    end
  end
  for node in pairs(moves_of) do
    known[node] = known[node] or { outcome = "draw" }
  end
  return known
end

return brute_force
