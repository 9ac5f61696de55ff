-- Notakto: both players mark X, and whoever completes a line on the last live board loses.
local nimber = require "nimber"

for _, move in ipairs(nimber.games.notakto(1):winning_moves()) do
  print("one board: cell " .. move.label .. " wins")
end
print(
  "two boards: the " .. (nimber.games.notakto(2):wins() and "first" or "second") .. " player wins"
)
