--- Tokens: slide one token along an edge of a directed graph.
---
--- Ending: a player who cannot slide one loses, and endless play is a draw.
--- State: a token's vertex. Several tokens are a sum, and may share a vertex.
--- Labels: the vertex that it goes to, in the order of the edges.
local errors = require "nimber.errors"
local made_from = require "nimber.made_from"
local multigraph = require "nimber.multigraph"

--- Which vertices cannot reach a cycle: those that go when the sinks are removed again and again.
---@param graph nimber.Multigraph
---@return boolean[]
local function acyclic_vertices(graph)
  local first, _, following = graph:incidence "to"
  local exits, is_acyclic, sinks = {}, {}, {}
  for vertex = 1, graph.vertices do
    exits[vertex], is_acyclic[vertex] = 0, false
  end
  for _, from in ipairs(graph.from) do
    exits[from] = exits[from] + 1
  end
  for vertex = 1, graph.vertices do
    if exits[vertex] == 0 then sinks[#sinks + 1] = vertex end
  end
  for _, sink in ipairs(sinks) do
    local edge = -first[sink]
    while edge ~= 0 do
      local from = graph.from[edge]
      exits[from], edge = exits[from] - 1, -following[edge]
      if exits[from] == 0 then sinks[#sinks + 1] = from end
    end
    is_acyclic[sink] = true
  end
  return is_acyclic
end

--- Returns a rule that offers each vertex that an edge leads to, once.
---@param graph nimber.Multigraph
---@return nimber.MovesRule
local function slides(graph)
  local first, following = graph:incidence "from"
  local starts, targets, seen_from, backwards = {}, {}, {}, {}
  for vertex = 1, graph.vertices do
    local edge, count = first[vertex], 0
    while edge ~= 0 do
      count = count + 1
      backwards[count], edge = graph.to[edge], following[edge]
    end
    starts[vertex] = #targets + 1
    for index = count, 1, -1 do
      local to = backwards[index]
      if seen_from[to] ~= vertex then
        targets[#targets + 1], seen_from[to] = graph.names[to], vertex
      end
    end
  end
  starts[graph.vertices + 1] = #targets + 1
  local numbers = graph.numbers
  return function(name, move)
    local vertex = numbers[name] or error "the graph has no such vertex"
    for index = starts[vertex], starts[vertex + 1] - 1 do
      if move(targets[index]) then return end
    end
  end
end

local MOST_DRAWN = 500

---@param graph nimber.Multigraph
---@param name string|integer where the token is
---@return nimber.PictureRule?
local function picture_of(graph, name)
  if graph.vertices > MOST_DRAWN or #graph.from > MOST_DRAWN then return nil end
  local vertices, edges = {}, {}
  for vertex, text in ipairs(graph.names) do
    vertices[vertex] = { piece = text == name and "occupied" or "vertex", text = text }
  end
  for edge, from in ipairs(graph.from) do
    edges[edge] = { from = from, to = graph.to[edge], piece = "arrow" }
  end
  local function touch(to)
    return { graph.numbers[name], to ~= name and graph.numbers[to] or nil }
  end
  return { graph = { vertices = vertices, edges = edges }, touch = touch, shared = true }
end

local game_on = multigraph.games(function(graph, kind)
  return require "nimber.game" {
    name = "tokens",
    loopy = kind == "loopy",
    fixed = true,
    compile = false, -- it would copy the graph, and the rule has little else to do
    moves = slides(graph),
    picture = function(name)
      return picture_of(graph, name)
    end,
    describe = function(to, from)
      return ("slide a token from %s to %s"):format(from, to), ""
    end,
  }
end)

local acyclic_in = setmetatable({}, { __mode = "k" })

--- Halves are added, since a sum is copied each time that it grows.
---@return nimber.Position
local function sum_of(game, vertices, first, last)
  if first == last then return game(vertices[first]) end
  local middle = (first + last) // 2
  return sum_of(game, vertices, first, middle) + sum_of(game, vertices, middle + 1, last)
end

---@param graph nimber.GraphForm
---@param vertex string|integer|(string|integer)[]
---@param ... string|integer
---@return nimber.Position
return function(graph, vertex, ...)
  local checked, looping = multigraph.check(graph), nil
  local vertices = type(vertex) == "table" and select("#", ...) == 0 and vertex
    or table.pack(vertex, ...)
  local count, names = vertices.n or #vertices, {}
  if count == 0 then errors.raise("argument", "there must be at least one token") end
  acyclic_in[checked] = acyclic_in[checked] or acyclic_vertices(checked)
  for index = 1, count do
    local number = checked:check_vertex(vertices[index], "token " .. index)
    names[index] = checked.names[number]
    if not acyclic_in[checked][number] then looping = names[index] end
  end
  local game = game_on(checked, looping and "loopy" or "acyclic")
  made_from[game] = made_from[game] or { checked, { looping or names[1] } }
  return sum_of(game, names, 1, count)
end
