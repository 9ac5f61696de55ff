--- Graphs of any size whose edges keep their order, their direction and their repeats.
local core = require "nimber.core"
local errors = require "nimber.errors"
local graphs = require "nimber.graph"

--- Vertices and edges are numbered from 1. It does not change once it has been built.
---@class nimber.Multigraph
---@field vertices integer
---@field names (string|integer)[]
---@field numbers table<string|integer, integer> by name
---@field from integer[] for each edge
---@field to integer[]
---@field key? string the same for equal graphs
local Multigraph = {}
Multigraph.__index = Multigraph

local multigraph = { MOST_EDGES = 10000000 }

---@return nimber.Multigraph
function multigraph.new()
  return setmetatable({ vertices = 0, names = {}, numbers = {}, from = {}, to = {} }, Multigraph)
end

---@param name string|integer
---@return integer number
function Multigraph:add_vertex(
  name --[[@as string]]
)
  local number = self.numbers[name]
  if number then return number end
  number = self.vertices + 1
  self.vertices, self.names[number], self.numbers[name] = number, name, number
  return number
end

---@param from string|integer
---@param to string|integer
function Multigraph:add_edge(from, to)
  local edge = #self.from + 1
  if edge > multigraph.MOST_EDGES then
    errors.exceed("size", "the graph is past the limit of %d edges", multigraph.MOST_EDGES)
  end
  self.from[edge], self.to[edge] = self:add_vertex(from), self:add_vertex(to)
end

---@param name any
---@param what string
---@return integer number
function Multigraph:check_vertex(name, what)
  return self.numbers[name]
    or errors.raise(
      "argument",
      "%s must be a vertex of the graph, not %s",
      what,
      core.describe(name)
    )
end

--- The edges at each vertex, as lists that are linked through `following`. An edge is there as its
--- number at the vertex that it is from, and as its negative at the one that it goes to.
---@param sides "from"|"to"|"both"
---@return integer[] first by vertex; 0 ends a list
---@return integer[] following by edge, for the positive
---@return integer[] following_back for the negative
function Multigraph:incidence(sides)
  local first, following, following_back = {}, {}, {}
  for vertex = 1, self.vertices do
    first[vertex] = 0
  end
  for edge, from in ipairs(self.from) do
    if sides ~= "to" then
      following[edge], first[from] = first[from], edge
    end
    if sides ~= "from" then
      following_back[edge], first[self.to[edge]] = first[self.to[edge]], -edge
    end
  end
  return first, following, following_back
end

---@param value any
---@param edge integer
---@return string|integer
local function check_name(value, edge)
  if math.type(value) == "integer" or type(value) == "string" then return value end
  return core.check_integer(value, "a vertex of edge " .. edge)
end

---@param graph nimber.Multigraph
---@param edges any
---@param names? any[] where the edges hold their indices
local function add_edges(graph, edges, names)
  if type(edges) ~= "table" then
    errors.raise("argument", "edges must be an array of pairs, not %s", core.describe(edges))
  end
  local index = 0
  for _ in next, edges do
    index = index + 1
    local pair = edges[index]
    if type(pair) ~= "table" or #pair ~= 2 then
      errors.raise(
        "argument",
        "edge %d must be a pair of vertices, not %s",
        index,
        core.describe(pair)
      )
    end
    local from, to = check_name(pair[1], index), check_name(pair[2], index)
    if names and not (names[from] and names[to]) then
      errors.raise("argument", "edge %d has a vertex outside 1..%d", index, #names)
    end
    graph:add_edge(names and names[from] or from, names and names[to] or to)
  end
end

--- Takes an array of pairs of integers or strings, { vertices = n, edges = ... }, or graph6.
---@param form any
---@return nimber.Multigraph
function multigraph.check(form)
  if getmetatable(form) == Multigraph then return form end
  if type(form) ~= "table" then form = graphs.check(form) end
  local graph, names = multigraph.new(), nil
  if form[1] ~= nil then
    add_edges(graph, form)
    return graph
  end
  core.check_fields(form, "the graph", { "vertices", "edges", "names" })
  if form.vertices ~= nil or form.names ~= nil then
    local count = form.vertices or type(form.names) == "table" and #form.names or 0
    if core.check_integer(count, "vertices", 0) > multigraph.MOST_EDGES then
      errors.exceed("size", "the graph is past the limit of %d vertices", multigraph.MOST_EDGES)
    end
    for vertex = 1, count do
      local name = form.names == nil and vertex
        or type(form.names) == "table" and form.names[vertex]
      if not (math.type(name) == "integer" or type(name) == "string") or graph.numbers[name] then
        errors.raise("argument", "names must give each vertex its own string or integer")
      end
      ---@cast name string|integer
      graph:add_vertex(name)
    end
    names = table.move(graph.names, 1, graph.vertices, 1, {})
  end
  add_edges(graph, form.edges == nil and {} or form.edges, names)
  return graph
end

--- The same for equal graphs.
---@param graph nimber.Multigraph
---@return string
function multigraph.key(graph)
  local BLOCK = 1 << 12
  local pieces = {}
  for _, list in ipairs { graph.names, graph.from, graph.to } do
    for first = 1, #list, BLOCK do
      local block = table.move(list, first, math.min(first + BLOCK - 1, #list), 1, {})
      pieces[#pieces + 1] = core.encode(block)
    end
  end
  return graph.vertices .. " " .. table.concat(pieces)
end

--- As nimber.shared_games, for a graph too large to be a state and one more value.
---@param make fun(graph: nimber.Multigraph, variant: any): nimber.Game
---@return fun(graph: nimber.Multigraph, variant: string|integer): nimber.Game
function multigraph.games(make)
  local by_key = setmetatable({}, { __mode = "v" })
  -- A game keeps the table of its graph's variants alive, and nothing else does.
  local variants_of = setmetatable({}, { __mode = "k" })
  return function(graph, variant)
    graph.key = graph.key or multigraph.key(graph)
    local variants = by_key[graph.key] or setmetatable({}, { __mode = "v" })
    local game = variants[variant] or make(graph, variant)
    by_key[graph.key], variants[variant], variants_of[game] = variants, game, variants
    return game
  end
end

return multigraph
