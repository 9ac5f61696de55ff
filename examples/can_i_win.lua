-- Can I Win: two players take turns to pick a number from 1..max, each number at most once, and add
-- it to a shared total. Whoever brings the total to the target or beyond wins.
local nimber = require "nimber"

print("Can the first player win with max 10 and target 11?", nimber.can_i_win(10, 11))

-- A position can say how to win, too. The last game has over four billion positions.
for _, game in ipairs { { 4, 6 }, { 10, 25 }, { 20, 210 }, { 32, 390 } } do
  local max, target = game[1], game[2]
  local picks = {}
  for _, move in ipairs(nimber.games.can_i_win(max, target):winning_moves()) do
    table.insert(picks, move.label)
  end
  local verdict = #picks == 0 and "the second player wins"
    or "the first player wins by picking " .. table.concat(picks, " or ")
  print(("max %d, target %d: %s"):format(max, target, verdict))
end
