--- Grundy's game: split a heap into two heaps of different sizes.
---
--- Ending: whoever cannot move loses.
--- State: a heap's size.
--- Labels: `{ 0, smaller heap, larger heap }`, in ascending order.
local core = require "nimber.core"

local game = core.grundys_game()

---@param n integer
---@return nimber.Position
return function(n)
  return game(core.check_integer(n, "n", 0))
end
