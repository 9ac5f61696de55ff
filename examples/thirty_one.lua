-- A variant of Can I Win. There are four cards each of 1..6, the total may not pass 31, and a
-- player who cannot take a card loses.
local nimber = require "nimber"

local function winning_cards(position)
  local cards = {}
  for _, move in ipairs(position:winning_moves()) do
    table.insert(cards, move.label)
  end
  return #cards > 0 and table.concat(cards, ", ") or "none"
end

local thirty_one = nimber.pool { items = 6, copies = 4, target = 31, exact = true }
print("Winning first cards: " .. winning_cards(thirty_one()))

-- With endless cards one wins by making the total 3, 10, 17, 24 and 31. Here the threes run out.
local endless = nimber.pool { items = 6, copies = math.huge, target = 31, exact = true }
print("With endless cards: " .. winning_cards(endless()))
print("Winning replies to a 3: " .. winning_cards(thirty_one { 3 }))
