-- Take 1, 3 or 4 sticks; whoever takes the last one wins. Who wins from each heap?
local nimber = require "nimber"

local sticks = nimber.game(function(heap, move)
  for _, take in ipairs { 1, 3, 4 } do
    if take <= heap then move(heap - take, take) end
  end
end)

local outcomes = {}
for heap = 1, 10 do
  outcomes[heap] = sticks(heap):wins() and "W" or "L"
end
print(table.concat(outcomes, " "))
