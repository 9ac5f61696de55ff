--- Snort: colour a vertex of a graph. Neighbours may not get opposite colours.
---
--- Ending: whoever cannot colour a vertex loses.
--- State: a letter for each vertex: `.` if either player may colour it, `L` or `R` if only one
--- may, and `#` if no one may.
--- Labels: the vertex.
local position_of = require "nimber.partisan.colouring"("snort", true)

---@param graph nimber.GraphForm
---@param state? string
---@return nimber.Position
return function(graph, state)
  return position_of(graph, state)
end
