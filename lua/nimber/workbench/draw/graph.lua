--- The positions within a few moves of one, and the moves between them.
local budget = require "nimber.budget"
local errors = require "nimber.errors"
local identity = require "nimber.identity"
local survey = require "nimber.workbench.tables.survey"

-- What can still be read, and what Graphviz can still lay out when a depth is asked for.
local READABLE = { nodes = 40, edges = 120 }
local DRAWABLE = { nodes = 2000, edges = 10000 }

---@class nimber.GraphNode
---@field position nimber.Position
---@field index integer
---@field outcome nimber.Outcome
---@field value? nimber.Answer
---@field is_cut? boolean it has moves that are not shown

---@class nimber.GraphEdge
---@field from nimber.GraphNode
---@field to nimber.GraphNode
---@field move nimber.Move
---@field wins boolean

---@class nimber.GameGraph
---@field nodes nimber.GraphNode[]
---@field edges nimber.GraphEdge[]
---@field depth integer
---@field is_cut boolean
---@field left_out? integer of the first moves, where even those are too many
---@field known table<string, nimber.GraphNode>
---@field remaining fun(): nimber.Limits?
---@field question? nimber.Question
local Graph = {}
Graph.__index = Graph

---@param position nimber.Position
---@return nimber.GraphNode
function Graph:node(position)
  local key = identity(position)
  if not self.known[key] then
    self.known[key] = {
      position = position,
      index = #self.nodes + 1,
      outcome = position:outcome(self.remaining()),
      value = self.question and survey.ask(position, self.question, self.remaining()),
    }
    table.insert(self.nodes, self.known[key])
  end
  return self.known[key]
end

---@param from nimber.GraphNode
---@param move nimber.Move
function Graph:connect(from, move)
  local to = self:node(move.to)
  local wins = to.outcome == (move.again and "win" or "loss")
  if move.points then
    local score = move.to:score(self.remaining())
    wins = move.points + (move.again and score or -score) > 0
  end
  table.insert(self.edges, { from = from, to = to, move = move, wins = wins })
end

--- The moves of each of these nodes, or nil if the graph would outgrow the room with them.
---@param level nimber.GraphNode[]
---@param room { nodes: integer, edges: integer }
---@return nimber.Move[][]?
function Graph:moves_within(level, room)
  local moves, fresh, nodes, edges = {}, {}, #self.nodes, #self.edges
  for index, node in ipairs(level) do
    moves[index] = node.position:moves(self.remaining())
    for _, move in ipairs(moves[index]) do
      local key = identity(move.to)
      nodes, edges = nodes + ((self.known[key] or fresh[key]) and 0 or 1), edges + 1
      if nodes > room.nodes or edges > room.edges then return nil end
      fresh[key] = true
    end
  end
  return moves
end

--- Shows a winning move and the first few others, of a root with too many to read.
---@param root nimber.GraphNode
function Graph:sample(root)
  local moves = root.position:moves(self.remaining())
  local winning = root.position:winning_move(self.remaining())
  if winning then self:connect(root, winning) end
  for index = 1, READABLE.nodes // 4 do
    if not winning or moves[index].to ~= winning.to then self:connect(root, moves[index]) end
  end
  self.depth, self.left_out = 1, #moves - #self.edges
end

--- Adds level after level. Returns the nodes whose moves are left out.
---@param levels? integer
---@return nimber.GraphNode[]
function Graph:grow(levels)
  local level = { self.nodes[1] }
  while level[1] and self.depth ~= levels do
    local first_new, moves =
      #self.nodes + 1, self:moves_within(level, levels and DRAWABLE or READABLE)
    if not moves and levels then
      local text = "at depth %d the graph is past the limit of %d positions or %d moves"
      errors.raise("argument", text, self.depth + 1, DRAWABLE.nodes, DRAWABLE.edges)
    end
    if not moves and self.depth > 0 then break end
    if not moves then
      self:sample(level[1])
      return self.nodes
    end
    for index, node in ipairs(level) do
      for _, move in ipairs(moves[index]) do
        self:connect(node, move)
      end
    end
    level, self.depth = table.move(self.nodes, first_new, #self.nodes, 1, {}), self.depth + 1
  end
  return level
end

---@param position nimber.Position
---@param asked nimber.Survey
---@param levels? integer by default, as many as can be read
---@return nimber.GameGraph
return function(position, asked, levels)
  local graph =
    setmetatable({ nodes = {}, edges = {}, known = {}, depth = 0, is_cut = false }, Graph)
  graph.remaining = budget.enforce(asked.limits)
  graph.question = asked.value ~= "outcome" and asked.value or nil
  graph:node(position)
  for _, node in ipairs(graph:grow(levels)) do
    node.is_cut = #node.position:moves(graph.remaining()) > 0
    if node.is_cut then graph.is_cut = true end
  end
  return graph
end
