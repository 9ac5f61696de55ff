--- Dawson's chess, the octal game 0.137: take one cell of a row together with its neighbours.
---
--- Ending: whoever cannot move loses.
--- State: the cells in a row. A gap makes two rows, which are a sum.
--- Labels: `{ taken, smaller heap, larger heap }`, with 0 for no heap, in ascending order.
local core = require "nimber.core"
local pictures = require "nimber.picture.rules"

local game = core.octal("0.137", { name = "dawsons_chess" })

--- With `before` cells left on one side, a move takes the next and its neighbours.
local function chosen(taken, before)
  return before + (taken == 3 and 2 or 1)
end

pictures[game] = {
  picture = function(cells)
    local function touch(label)
      local cell = chosen(label[1], label[2])
      return { "1," .. cell }, { "1," .. cells + 1 - cell }
    end
    return { heaps = { cells }, piece = "square", touch = touch }
  end,
  describe = function(label)
    return ("take cell %d with its neighbours"):format(chosen(label[1], label[2])), "in the %s row"
  end,
}

---@param n integer
---@return nimber.Position
return function(n)
  return game(core.check_integer(n, "n", 0))
end
