--- The picture of `nimber draw` and the grid of `nimber table`, with what a click needs to know.
local answers = require "nimber.playground.answers"

local MOST_CELLS = 5000

---@param request nimber.playground.Request
---@return table
return function(request)
  local found = answers(request)
  local is_flat = #found.axes <= 2
  return {
    axes = found.axes,
    count = found.count,
    picture = is_flat and request.question ~= "genus" and found.table:picture() or nil,
    grid = is_flat and found.count <= MOST_CELLS and found.table:grid() or nil,
  }
end
