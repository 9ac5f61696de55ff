-- Rules for the examples: take 1, 3 or 4 of 21 sticks. Whoever takes the last one wins.
local nimber = require "nimber"

return nimber.game {
  start = 21,
  show = function(heap)
    return heap .. " sticks"
  end,
  moves = function(heap, move)
    for _, take in ipairs { 1, 3, 4 } do
      if take <= heap then move(heap - take, take) end
    end
  end,
}
