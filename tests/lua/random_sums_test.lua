-- Sums of seeded random games whose moves may split, against a brute force on the whole sum.

local brute_force = require "support.brute_force"
local nimber = require "nimber"
local support = require "support"

local same = support.assert_same
local SUMS = support.sanitized and 40 or 200

-- Node n of a graph is the letter with code first + n, so a sum is a string. An option is the
-- string of the parts that it leaves.
local function add_random_graph(options_of, first)
  local letters = {}
  for node = 1, math.random(2, 7) do
    local options = {}
    for i = 1, node > 1 and math.random(0, 5) or 0 do
      local count = ({ 0, 1, 1, 1, 1, 1, 2 })[math.random(7)]
      options[i] = ""
      for _ = 1, count do
        options[i] = options[i] .. letters[math.random(count > 1 and node // 2 or node - 1)]
      end
    end
    letters[node] = string.char(first + node)
    options_of[letters[node]] = options
  end
  return letters
end

local function sorted(text)
  local bytes = { text:byte(1, -1) }
  table.sort(bytes)
  return string.char(table.unpack(bytes))
end

local function letters_of(text)
  local letters = {}
  for i = 1, #text do
    letters[i] = text:sub(i, i)
  end
  return letters
end

local function moves_in(options_of, sum)
  local moves = {}
  for part, letter in ipairs(letters_of(sum)) do
    for label, option in ipairs(options_of[letter]) do
      local to = sum:sub(1, part - 1) .. option .. sum:sub(part + 1)
      table.insert(moves, { to = sorted(to), given = to, part = part, label = label })
    end
  end
  return moves
end

-- The same rules in three styles: moves to sums, one state that splits, and one that normalizes.
local function game_of(options_of, style)
  if style == 1 then
    return nimber.game(function(letter, move)
      for label, option in ipairs(options_of[letter]) do
        move(option == "" and nimber.over or nimber.sum(table.unpack(letters_of(option))), label)
      end
    end)
  end
  return nimber.game {
    moves = function(sum, move)
      for _, option in ipairs(moves_in(options_of, sum)) do
        move(option.given, option.label)
      end
    end,
    split = style == 2 and letters_of or nil,
    normalize = (style == 3 or math.random(2) == 1) and sorted or nil,
  }
end

local function names(moves, is_sum)
  local list = {}
  for i, move in ipairs(moves) do
    list[i] = (is_sum and move.part .. ":" or "") .. move.label
  end
  return list
end

local function where(moves, test)
  local list = {}
  for _, move in ipairs(moves) do
    if test(move) then table.insert(list, move) end
  end
  return list
end

local function check_sum(position, sum, options_of, context)
  local function options(node)
    return moves_in(options_of, node)
  end
  local known = brute_force.strategy(sum, options, function() end, position.is_misere)
  local own, moves, is_sum = known[sum], options(sum), #sum > 1
  local winning = where(moves, function(move)
    return known[move.to].outcome == "loss"
  end)
  local best = where(moves, function(move)
    local after = known[move.to]
    return after.outcome ~= own.outcome and after.remoteness == own.remoteness - 1
  end)
  same(position:outcome(), own.outcome, context)
  same(names({ position:winning_move() }, is_sum), names({ winning[1] }, is_sum), context)
  same(names(position:winning_moves(), is_sum), names(winning, is_sum), context)
  same(position:grundy(), brute_force.grundy(options, position.is_misere)(sum), context)
  same(position:remoteness(), own.remoteness, context)
  same(names({ position:best_move() }, is_sum), names({ best[1] }, is_sum), context)
  same(#position:line(), own.remoteness, context)
  same(names(position:moves(), is_sum), names(moves, is_sum), context)
  for _, move in ipairs(position:moves()) do
    same(position:play(move.label, move.part) == move.to, true, context)
  end
end

TestRandomSums = {}

function TestRandomSums.test_both_conventions_in_one_memo()
  for seed = 1, SUMS do
    math.randomseed(seed)
    local options_of, games = {}, {}
    for i, first in ipairs { 64, 96 } do
      games[i] = { add_random_graph(options_of, first), game_of(options_of, math.random(3)) }
    end
    for _ = 1, 3 do
      local sum, position = "", nil
      for _ = 1, math.random(3) do
        local letters, game = table.unpack(games[math.random(2)])
        local letter = letters[math.random(#letters)]
        sum, position = sum .. letter, position and position + game(letter) or game(letter)
      end
      check_sum(position, sum, options_of, "seed " .. seed)
      check_sum(position:misere(), sum, options_of, "misere, seed " .. seed)
    end
  end
end

-- Each sum with a Nim heap leaves other partial facts for the next to build on.
function TestRandomSums.test_couples_agree_with_values()
  for seed = 1, SUMS do
    math.randomseed(seed)
    local graph = {}
    for node = 1, 40 do
      graph[node] = {}
      for i = 1, math.random(0, 2 * node - 2) do
        graph[node][i] = { to = math.random(node - 1) }
      end
    end
    local grundy = brute_force.grundy(function(node)
      return graph[node]
    end)
    local game = nimber.game(function(node, move)
      for _, option in ipairs(graph[node]) do
        move(option.to)
      end
    end)
    for _ = 1, 30 do
      local node = math.random(40)
      local heap = math.random(3) == 1 and grundy(node) or math.random(0, 14)
      same((game(node) + nimber.games.nim(heap)):wins(), grundy(node) ~= heap, "seed " .. seed)
    end
    same(game(40):grundy(), grundy(40), "seed " .. seed)
  end
end
