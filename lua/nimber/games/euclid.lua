--- Euclid: take a multiple of the smaller number from the larger, which must stay positive.
---
--- Ending: the numbers are equal, and the player to move loses.
--- State: `{ a, b }`.
--- Labels: the numbers that are left, from the largest multiple down.
local core = require "nimber.core"
local theorem = require "nimber.theorems.euclid"

local game = require "nimber.game" {
  name = "euclid",
  id = "nimber/euclid",
  version = 1,
  fixed = true,
  moves = function(pair, move)
    local at = pair[1] > pair[2] and 1 or 2
    local larger, smaller = pair[at], pair[3 - at]
    for multiple = (larger - 1) // smaller, 1, -1 do
      pair[at] = larger - multiple * smaller
      if move(pair) then return end
    end
  end,
  picture = function(pair)
    return { heaps = pair }
  end,
  describe = function(left, pair)
    local taken = pair[1] - left[1] + (pair[2] - left[2])
    return ("take %d from %d"):format(taken, math.max(pair[1], pair[2]))
  end,
  grundy = theorem.grundy,
  moves_to_value = theorem.moves_to_value,
  moves_with_label = theorem.moves_with_label,
}

---@param a integer
---@param b integer
---@return nimber.Position
return function(a, b)
  return game { core.check_integer(a, "a", 1), core.check_integer(b, "b", 1) }
end
