-- Juniper Green: start with an even number, and then pick a
-- divisor or a multiple of the last. Whoever cannot, loses.
local nimber = require "nimber"

return function(max)
  return nimber.pool {
    items = max,
    allow = function(_, _, pick, last)
      if not last then return pick % 2 == 0 end
      return pick % last == 0 or last % pick == 0
    end,
  }
end
