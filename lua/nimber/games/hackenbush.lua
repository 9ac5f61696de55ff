--- Green Hackenbush: cut an edge of a graph, and all that is no longer joined to the ground falls.
---
--- Ending: whoever cuts the last edge wins.
--- State: a string with "1" for each edge that stands, and "0" for each that has gone. The ground
--- is one vertex: by default 0, or else 1. Loops and repeated edges count.
--- Labels: the number of the edge, from 1 up.
local made_from = require "nimber.made_from"
local multigraph = require "nimber.multigraph"
local theorem = require "nimber.theorems.hackenbush"

local MOST_DRAWN_EDGES = 500

---@param graph nimber.Multigraph
---@param ground integer
---@param standing string
---@return nimber.PictureRule?
local function picture_of(graph, ground, standing)
  if #graph.from > MOST_DRAWN_EDGES or graph.vertices > MOST_DRAWN_EDGES then return nil end
  local vertices, edges = {}, {}
  for vertex = 1, graph.vertices do
    vertices[vertex] = { piece = "removed", text = graph.names[vertex] }
  end
  for edge, from in ipairs(graph.from) do
    local stands, to = standing:sub(edge, edge) == "1", graph.to[edge]
    edges[edge] = { from = from, to = to, piece = stands and "stalk" or "cut" }
    if stands then
      edges[edge].text, vertices[from].piece, vertices[to].piece = edge, "vertex", "vertex"
    end
  end
  vertices[ground] = { piece = "ground" }
  local function touch(edge)
    return { "edge " .. edge }
  end
  return { graph = { vertices = vertices, edges = edges, root = ground }, touch = touch }
end

local game_on = multigraph.games(function(graph, ground)
  local drawing, edges = theorem.new(graph, ground), #graph.from

  local function checked(state)
    if type(state) == "string" and #state == edges and not state:find "[^01]" then return state end
    error(("a state is a string of %d zeros and ones"):format(edges), 0)
  end

  local function cut(state, move, edge)
    return move(drawing:standing(state, edge), edge)
  end

  return require "nimber.game" {
    name = "hackenbush",
    fixed = true,
    compile = false,
    start = drawing:standing(("1"):rep(edges)),
    moves = function(state, move)
      for edge in drawing:standing(checked(state)):gmatch "()1" do
        if cut(state, move, edge) then return end
      end
    end,
    picture = function(state)
      return picture_of(graph, ground, drawing:standing(checked(state)))
    end,
    describe = function(edge)
      return "cut edge " .. edge
    end,
    grundy = function(state)
      return drawing:value(checked(state))
    end,
    moves_to_value = function(state, move, value)
      drawing:cuts_to_value(checked(state), value, function(edge)
        return cut(state, move, edge)
      end)
    end,
    moves_with_label = function(state, move, edge)
      local is_edge = math.type(edge) and edge >= 1
      if is_edge and drawing:standing(checked(state)):sub(edge, edge) == "1" then
        cut(state, move, edge)
      end
    end,
  }
end)

---@param graph nimber.GraphForm
---@param ground? string|integer
---@return nimber.Position
return function(graph, ground)
  local checked = multigraph.check(graph)
  if checked.vertices == 0 and ground == nil then checked = multigraph.check { vertices = 1 } end
  if ground == nil then ground = checked.numbers[0] and 0 or 1 end
  local root = checked:check_vertex(ground, "the ground")
  local game = game_on(checked, root)
  made_from[game] = made_from[game] or { checked, checked.names[root] }
  return game()
end
