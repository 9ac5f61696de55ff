-- Own pools: each player has the numbers 1..max to
-- themselves, and both add to one total.
local nimber = require "nimber"

return function(max, target)
  return nimber.pool { items = max, target = target, own = true }
end
