--- Where a graph's vertices and edges go. The same graph always gets the same places.
local core = require "nimber.core"

local SPACING, ROUNDS, BEND = 1.8, 60, 0.7

---@alias nimber.Point { x: number, y: number }

--- By breadth-first search. What cannot be reached lies one step past the rest.
---@param neighbours integer[][]
---@param source integer
---@return integer[] distances
---@return integer[] order in which they were reached
local function distances_from(neighbours, source)
  local distances, order = { [source] = 0 }, { source }
  for _, vertex in ipairs(order) do
    for _, other in ipairs(neighbours[vertex]) do
      if not distances[other] then
        distances[other], order[#order + 1] = distances[vertex] + 1, other
      end
    end
  end
  local beyond = distances[order[#order]] + 1
  for vertex = 1, #neighbours do
    if not distances[vertex] then
      distances[vertex], order[#order + 1] = beyond, vertex
    end
  end
  return distances, order
end

--- The root is lowest, and each level stands on the one before.
---@param neighbours integer[][]
---@param root integer
---@return nimber.Point[]
local function in_levels(neighbours, root)
  local depths, order = distances_from(neighbours, root)
  local points, widths = {}, {}
  for _, vertex in ipairs(order) do
    local depth = depths[vertex]
    widths[depth] = (widths[depth] or 0) + 1
    points[vertex] = { x = widths[depth] * SPACING, y = -depth * SPACING }
  end
  for vertex, point in ipairs(points) do
    point.x = point.x - widths[depths[vertex]] * SPACING / 2
  end
  return points
end

--- Stress majorization from a circle: distances on the page approach those in the graph.
---@param neighbours integer[][]
---@return nimber.Point[]
local function by_stress(neighbours)
  local count, points, apart, closest = #neighbours, {}, {}, 1
  for vertex = 1, count do
    local angle = 2 * math.pi * vertex / count
    points[vertex] = { x = -count * math.cos(angle), y = -count * math.sin(angle) / 2 }
    apart[vertex] = distances_from(neighbours, vertex)
  end
  for round = 1, count > 1 and ROUNDS or 0 do
    for vertex, point in ipairs(points) do
      local x, y, weights = 0, 0, 0
      for other, there in ipairs(points) do
        if other ~= vertex then
          local wanted, dx, dy = apart[vertex][other], point.x - there.x, point.y - there.y
          local length, weight = math.sqrt(dx * dx + dy * dy) + 1e-9, wanted ^ -2
          x = x + weight * (there.x + wanted * dx / length)
          y = y + weight * (there.y + wanted * dy / length)
          weights = weights + weight
          if round == ROUNDS then closest = math.min(closest, length) end
        end
      end
      point.x, point.y = x / weights, y / weights
    end
  end
  local scale = math.max(SPACING, 1.1 / math.max(closest, 0.25))
  for _, point in ipairs(points) do
    point.x, point.y = point.x * scale, point.y * scale
  end
  return points
end

--- Repeated edges bend to either side, and a loop lies above its vertex.
---@param points nimber.Point[]
---@param edges integer[][]
---@return nimber.Point[]
local function middles_of(points, edges)
  local middles, seen = {}, {}
  for index, edge in ipairs(edges) do
    local low, high = math.min(edge[1], edge[2]), math.max(edge[1], edge[2])
    local a, b, key = points[low], points[high], low * #points + high
    seen[key] = (seen[key] or 0) + 1
    local dx, dy = b.x - a.x, b.y - a.y
    local bend = seen[key] // 2 * (seen[key] % 2 == 0 and BEND or -BEND)
    -- Within a level, a straight edge would run through the vertices between its ends.
    if dy == 0 and math.abs(dx) > 1.5 * SPACING then bend = seen[key] * BEND end
    local side = bend / (math.sqrt(dx * dx + dy * dy) + 1e-9)
    middles[index] = low == high and { x = a.x + bend, y = a.y - 0.9 }
      or { x = a.x + dx / 2 - dy * side, y = a.y + dy / 2 + dx * side }
  end
  return middles
end

-- A match draws one graph again and again.
local latest = {}

---@param count integer of vertices
---@param edges integer[][]
---@param root? integer
---@return nimber.Point[] vertices
---@return nimber.Point[] middles of the edges
return function(count, edges, root)
  local key = core.encode { count, edges, root }
  if latest.key ~= key then
    local neighbours = {}
    for vertex = 1, count do
      neighbours[vertex] = {}
    end
    for _, edge in ipairs(edges) do
      table.insert(neighbours[edge[1]], edge[2])
      table.insert(neighbours[edge[2]], edge[1])
    end
    local points = root and in_levels(neighbours, root) or by_stress(neighbours)
    latest = { key = key, points = points, middles = middles_of(points, edges) }
  end
  return latest.points, latest.middles
end
