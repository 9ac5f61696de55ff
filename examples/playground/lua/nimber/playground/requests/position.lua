--- The current position as it prints and as a board, and the moves that lead there.
local brief = require "nimber.playground.brief"
local rule = require "nimber.playground.rule"

---@param request nimber.playground.Request
---@return table
return function(request)
  local position, trail = rule.position(request)
  local board = request.columns and brief.picture(position:picture { columns = request.columns })
  return { text = brief.position(position), trail = trail, board = board }
end
