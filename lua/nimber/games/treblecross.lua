--- Treblecross: mark a cell of a strip, and win by making three marks in a row.
---
--- A mark within two cells of another loses at once, so such moves are left out. What remains is
--- the octal game 0.007, in which a strip of n cells is a heap of n + 2.
---
--- Ending: whoever has no safe cell loses.
--- State: that heap's size.
--- Labels: `{ 3, smaller heap, larger heap }` marks the cell after the first `smaller heap` cells,
--- in ascending order.
local core = require "nimber.core"
local errors = require "nimber.errors"
local pictures = require "nimber.picture.rules"

local game = core.octal "0.007"

pictures[game] = {
  picture = function(heap)
    local function touch(label)
      return { "1," .. label[2] + 1 }, { "1," .. label[3] + 1 }
    end
    return { heaps = { math.max(heap - 2, 0) }, piece = "square", touch = touch }
  end,
  describe = function(label)
    return "mark cell " .. label[2] + 1, "of the %s strip"
  end,
}

---@param n integer
---@return nimber.Position
return function(n)
  n = core.check_integer(n, "n", 0)
  if n > math.maxinteger - 2 then errors.raise("argument", "n + 2 must fit in an integer") end
  return game(n + 2)
end
