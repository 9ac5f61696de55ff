--- Node Kayles: delete a vertex of a graph, and its neighbours.
---
--- Ending: whoever deletes the last vertex wins.
--- State: the vertices that are left.
--- Labels: the vertex chosen, from 1 up.
local graphs = require "nimber.graph"

local game_on = graphs.games("node_kayles", function(graph)
  local moves = {}
  for vertex = 1, graph.vertices do
    moves[vertex] = { needs = { vertex }, removes = { vertex }, label = graphs.name(graph, vertex) }
  end
  for _, edge in ipairs(graph.edges) do
    table.insert(moves[edge[1]].removes, edge[2])
    table.insert(moves[edge[2]].removes, edge[1])
  end
  return moves
end)

---@param graph nimber.GraphForm
---@return nimber.Position
return function(graph)
  return game_on(graph)()
end
