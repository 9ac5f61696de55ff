--- Wythoff's game: take any number from one of two heaps, or the same number from both.
---
--- Ending: whoever takes the last token wins.
--- State: `{ a, b }`.
--- Labels: the heaps that are left. Moves in the first heap come first, then in the second, then
--- in both, each by the amount taken from 1 up.
local core = require "nimber.core"
local theorem = require "nimber.theorems.wythoff"

local game = require "nimber.game" {
  name = "wythoff",
  id = "nimber/wythoff",
  version = 1,
  fixed = true,
  moves = function(heaps, move)
    local a, b = heaps[1], heaps[2]
    -- `move` copies its argument, so one table serves every option.
    for take = 1, a do
      heaps[1] = a - take
      if move(heaps) then return end
    end
    heaps[1] = a
    for take = 1, b do
      heaps[2] = b - take
      if move(heaps) then return end
    end
    for take = 1, math.min(a, b) do
      heaps[1], heaps[2] = a - take, b - take
      if move(heaps) then return end
    end
  end,
  picture = function(heaps)
    return { heaps = heaps }
  end,
  describe = function(left, heaps)
    local a, b = heaps[1] - left[1], heaps[2] - left[2]
    local from = a == b and "both heaps" or a > 0 and "the first heap" or "the second heap"
    return ("take %d from %s"):format(math.max(a, b), from)
  end,
  loses = theorem.loses,
  moves_to_value = theorem.moves_to_value,
  moves_with_label = theorem.moves_with_label,
}

---@param a integer
---@param b integer
---@return nimber.Position
return function(a, b)
  return game { core.check_integer(a, "a", 0), core.check_integer(b, "b", 0) }
end
