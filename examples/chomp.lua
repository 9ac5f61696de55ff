-- The smallest bar of Chomp with two winning first bites is 8 x 10.
local nimber = require "nimber"

for _, bite in ipairs(nimber.games.chomp(8, 10):winning_moves()) do
  print(bite.label)
end
