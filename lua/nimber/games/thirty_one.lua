--- Thirty-one: take a card from four each of 1..6, and add it to a shared total.
---
--- Ending: the total may not pass 31, and whoever cannot take a card loses.
--- State: the cards taken so far.
--- Labels: the card taken, from 1 up.
local core = require "nimber.core"

local game = core.pool { name = "thirty_one", items = 6, copies = 4, target = 31, exact = true }

---@return nimber.Position
return function()
  return game()
end
