--- nimber.placement: games of cells, described by their list of moves.
local core = require "nimber.core"

---@param nimber table
return function(nimber)
  nimber.placement = core.placement
end
