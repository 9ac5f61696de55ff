--- Kayles, the octal game 0.77: knock down one pin of a row, or two that stand side by side.
---
--- Ending: whoever cannot move loses.
--- State: the pins in a row. A gap makes two rows, which are a sum.
--- Labels: `{ taken, smaller heap, larger heap }`, with 0 for no heap, in ascending order.
local core = require "nimber.core"
local family_of = require "nimber.picture.families"
local pictures = require "nimber.picture.rules"

local game = core.octal("0.77", { name = "kayles" })

pictures[game] = {
  picture = function(pins)
    local picture = family_of(game).picture(pins)
    picture.piece = "pin"
    return picture
  end,
}

---@param n integer
---@return nimber.Position
return function(n)
  return game(core.check_integer(n, "n", 0))
end
