--- Thermographs, cooling and heating.
---
--- Each player's wall is kept as that player sees it, so Right's is negated. Then both are made in
--- one way, and both only fall or stay level as the temperature rises.
local forms = require "nimber.partisan.forms"

local temperature = {}

--- From the temperature `from` up to the next segment's, the wall is at `base`, less the
--- temperature if it `falls`.
---@class nimber.partisan.Segment
---@field from nimber.Value
---@field base nimber.Value
---@field falls boolean

---@alias nimber.partisan.Wall nimber.partisan.Segment[]

---@class nimber.partisan.Graph
---@field [1] nimber.partisan.Wall Left's
---@field [2] nimber.partisan.Wall Right's
---@field mean nimber.Value
---@field temperature nimber.Value

--- A later segment replaces one that would have no length.
---@param wall nimber.partisan.Wall
---@param from nimber.Value
---@param like { base: nimber.Value, falls: boolean }
local function extend(wall, from, like)
  if wall[1] and wall[#wall].from == from then wall[#wall] = nil end
  if wall[1] and wall[#wall].falls == like.falls then return end
  wall[#wall + 1] = { from = from, base = like.base, falls = like.falls }
end

--- Gives each stretch on which both walls are straight: its ends, and their segments.
---@param a nimber.partisan.Wall
---@param b nimber.partisan.Wall
---@return fun(): nimber.Value?, nimber.Value?, nimber.partisan.Segment, nimber.partisan.Segment
local function stretches(a, b)
  local i, j, to = 1, 1, a[1].from --[[@as nimber.Value?]]
  return function()
    local from, of_a, of_b = to, a[i], b[j]
    local next_a, next_b = a[i + 1] and a[i + 1].from, b[j + 1] and b[j + 1].from
    to = next_a and not (next_b and next_b < next_a) and next_a or next_b
    i, j = to and to == next_a and i + 1 or i, to and to == next_b and j + 1 or j
    return from, to, of_a, of_b
  end
end

---@param a nimber.partisan.Wall
---@param b nimber.partisan.Wall
---@return nimber.partisan.Wall
local function higher(a, b)
  local wall = {}
  for from, to, one, other in stretches(a, b) do
    if one.falls == other.falls then
      extend(wall, from, one.base < other.base and other or one)
    else
      local falling, level = one.falls and one or other, one.falls and other or one
      local crossing = falling.base - level.base
      extend(wall, from, from < crossing and falling or level)
      if from < crossing and not (to and to <= crossing) then extend(wall, crossing, level) end
    end
  end
  return wall
end

--- The best that a player gets by moving first, after paying the temperature for the move.
---@param options nimber.partisan.Graph[]
---@param opponent integer
---@return nimber.partisan.Wall
local function scaffold(options, opponent)
  local best
  for _, option in ipairs(options) do
    local wall = {}
    for index, segment in ipairs(option[opponent]) do
      wall[index] = { from = segment.from, base = -segment.base, falls = not segment.falls }
    end
    best = best and higher(best, wall) or wall
  end
  return best
end

---@param number nimber.Value
---@return nimber.Value
local function half(number)
  local facts = forms.facts(number)
  return forms.simple(facts.whole // 2, facts.whole << 63 | facts.fraction >> 1)
end

---@param segment nimber.partisan.Segment
---@param at nimber.Value
---@return nimber.Value
local function height(segment, at)
  return segment.falls and segment.base - at or segment.base
end

--- The foot of the mast.
---@param left nimber.partisan.Wall
---@param right nimber.partisan.Wall
---@return nimber.Value temperature
---@return nimber.Value mean
local function meeting(left, right)
  for from, to, one, other in stretches(left, right) do
    if height(one, from) + height(other, from) <= 0 then return from, height(one, from) end
    if (one.falls or other.falls) and not (to and height(one, to) + height(other, to) > 0) then
      local at = one.base + other.base
      if one.falls and other.falls then at = half(at) end
      return at, height(one, at)
    end
  end
  error "the scaffolds never meet"
end

---@param walls nimber.partisan.Wall[]
---@param foot nimber.Value
---@param mean nimber.Value
---@return nimber.partisan.Graph
local function with_mast(walls, foot, mean)
  for player, wall in ipairs(walls) do
    while wall[1] and foot <= wall[#wall].from do
      wall[#wall] = nil
    end
    extend(wall, foot, { base = player == 1 and mean or -mean, falls = false })
  end
  return { walls[1], walls[2], temperature = foot, mean = mean }
end

--- A game whose stops are equal is a mast all the way down to 0.
---@param value nimber.Value
---@return nimber.partisan.Graph?
local function graph_of_cold(value)
  local left, right = forms.stops(value)
  local facts = forms.facts(value)
  if left ~= right then return nil end
  local graph = with_mast({ {}, {} }, forms.simple(0), left)
  if facts.is_number then
    graph.temperature = forms.simple(-1, -(facts.fraction & -facts.fraction))
  end
  return graph
end

---@param value nimber.Value
---@param known? table<nimber.Value, nimber.partisan.Graph>
---@return nimber.partisan.Graph
function temperature.graph(value, known)
  return forms.fold(value, graph_of_cold, function(left, right)
    local walls = { scaffold(left, 2), scaffold(right, 1) }
    return with_mast(walls, meeting(walls[1], walls[2]))
  end, known)
end

---@param value nimber.Value
---@return nimber.Thermograph
function temperature.thermograph(value)
  local graph, walls = temperature.graph(value), { {}, {} }
  for player, corners in ipairs(walls) do
    for index, segment in ipairs(graph[player]) do
      local at = height(segment, segment.from)
      corners[index] = { temperature = segment.from, value = player == 1 and at or -at }
    end
  end
  return { left = walls[1], right = walls[2], mean = graph.mean, temperature = graph.temperature }
end

---@param value nimber.Value
---@param by nimber.Value a number that is not negative
---@return nimber.Value
function temperature.cool(value, by)
  local graphs = {}
  return forms.fold(value, function(game)
    local graph = temperature.graph(game, graphs)
    return graph.temperature < by and graph.mean or nil
  end, function(left, right)
    return forms.of_options(forms.shift(left, -by), forms.shift(right, by))
  end)
end

---@param value nimber.Value
---@param by nimber.Value
---@return nimber.Value
function temperature.heat(value, by)
  return forms.fold(value, function(game)
    return forms.facts(game).is_number and game or nil
  end, function(left, right)
    return forms.of_options(forms.shift(left, by), forms.shift(right, -by))
  end)
end

return temperature
