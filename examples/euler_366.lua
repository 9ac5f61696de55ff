-- Project Euler 366: in Fibonacci nim, add up the largest winning first take of each heap.
local nimber = require "nimber"

local total = 0
for heap = 1, 100 do
  local wins = nimber.games.fibonacci_nim(heap):winning_moves()
  if #wins > 0 then total = total + wins[#wins].label end
end
print(total)
