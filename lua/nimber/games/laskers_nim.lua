--- Lasker's Nim: take any number of tokens from a heap, or split it in two.
---
--- Ending: whoever takes the last token wins.
--- State: a heap's size.
--- Labels: `{ taken, smaller heap, larger heap }`, with 0 for no heap, in ascending order.
local core = require "nimber.core"

local game = core.laskers_nim()

---@param n integer
---@return nimber.Position
return function(n)
  return game(core.check_integer(n, "n", 0))
end
