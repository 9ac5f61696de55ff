--- Arc Kayles: delete both ends of an edge of a graph. A loop deletes its one vertex.
---
--- Ending: whoever deletes the last edge wins.
--- State: the vertices that are left.
--- Labels: the edge `{ u, v }` as it was given, in the order given.
local graphs = require "nimber.graph"

local game_on = graphs.games("arc_kayles", function(graph)
  local moves = {}
  for index, edge in ipairs(graph.edges) do
    local u, v = edge[1], edge[2]
    moves[index] = { u, v, label = { graphs.name(graph, u), graphs.name(graph, v) } }
  end
  return moves
end)

---@param graph nimber.GraphForm
---@return nimber.Position
return function(graph)
  return game_on(graph)()
end
