--- Subtract a square: take 1, 4, 9, 16, ... tokens from a heap.
---
--- Ending: whoever takes the last token wins.
--- State: a heap's size.
--- Labels: the amount taken, from 1 up.
local core = require "nimber.core"

---@param amount integer
---@return boolean
local function is_square(amount)
  local root = math.floor(math.sqrt(amount) + 0.5)
  return root * root == amount
end

local game = core.subtraction(is_square, {
  name = "subtract_a_square",
  id = "nimber/subtract_a_square",
  version = 1,
  fixed = true,
})

---@param n integer
---@return nimber.Position
return function(n)
  return game(core.check_integer(n, "n", 0))
end
