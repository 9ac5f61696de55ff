-- Project Euler 310: remove a square from one of three heaps. How many sorted triples are lost?
local nimber = require "nimber"

local LARGEST = 29

local squares = nimber.game(function(heap, move)
  local root = 1
  while root * root <= heap do
    move(heap - root * root)
    root = root + 1
  end
end)

local lost = 0
for a = 0, LARGEST do
  for b = a, LARGEST do
    for c = b, LARGEST do
      if not (squares(a) + squares(b) + squares(c)):wins() then lost = lost + 1 end
    end
  end
end
print(lost)
