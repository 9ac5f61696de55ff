--- Dawson's chess, the octal game 0.137: take one cell of a row together with its neighbours.
---
--- Ending: whoever cannot move loses.
--- State: the cells in a row. A gap makes two rows, which are a sum.
--- Labels: `{ taken, smaller heap, larger heap }`, with 0 for no heap, in ascending order.
local core = require "nimber.core"

local game = core.octal("0.137", { name = "dawsons_chess" })

---@param n integer
---@return nimber.Position
return function(n)
  return game(core.check_integer(n, "n", 0))
end
