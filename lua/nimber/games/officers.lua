--- Officers, the octal game 0.6: take one token from a heap, and leave the rest as one heap or two.
--- The last token of a heap cannot be taken.
---
--- Ending: whoever cannot move loses.
--- State: a heap's size.
--- Labels: `{ taken, smaller heap, larger heap }`, with 0 for no heap, in ascending order.
local core = require "nimber.core"

local game = core.octal("0.6", { name = "officers" })

---@param n integer
---@return nimber.Position
return function(n)
  return game(core.check_integer(n, "n", 0))
end
