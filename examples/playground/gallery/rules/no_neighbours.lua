-- No neighbours: a pick may not be one more or one less
-- than the pick before it.
local nimber = require "nimber"

return function(max, target)
  return nimber.pool {
    items = max,
    target = target,
    allow = function(_, _, pick, last)
      return not last or math.abs(pick - last) ~= 1
    end,
  }
end
