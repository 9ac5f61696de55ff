--- Fibonacci nim: first take less than the heap, then at most twice the last take.
---
--- Ending: a player who cannot take loses.
--- State: `{ heap, most }`, where the player to move may take up to `most`.
--- Labels: the amount taken, from 1 up.
local core = require "nimber.core"
local theorem = require "nimber.theorems.fibonacci_nim"

local game = require "nimber.game" {
  name = "fibonacci_nim",
  id = "nimber/fibonacci_nim",
  version = 1,
  fixed = true,
  moves = function(state, move)
    local heap, most = state[1], state[2]
    for take = 1, math.min(heap, most) do
      local left = heap - take
      state[1], state[2] = left, take <= left // 2 and 2 * take or left
      if move(state, take) then return end
    end
  end,
  picture = function(state)
    local most = math.min(state[1], state[2])
    return { heaps = { state[1] }, caption = most > 0 and ("Take at most %d."):format(most) or nil }
  end,
  describe = function(amount)
    return "take " .. amount, "from the %s heap"
  end,
  loses = theorem.loses,
  moves_to_value = theorem.moves_to_value,
  moves_with_label = theorem.moves_with_label,
}

---@param n integer
---@return nimber.Position
return function(n)
  n = core.check_integer(n, "n", 0)
  return game { n, math.max(n - 1, 0) }
end
