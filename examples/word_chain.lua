-- Each word starts with the last three letters of the one before. Words may repeat, so play may
-- never end. A player with no word to say loses.
local nimber = require "nimber"

local WORDS = { "abcd", "bcda", "ada" }

local chain = nimber.game {
  loopy = true,
  moves = function(last_word, move)
    for _, word in ipairs(WORDS) do
      if word:sub(1, 3) == last_word:sub(-3) then move(word) end
    end
  end,
}

-- After the opening word it is the opponent's turn.
local FOR_THE_OPENER = { win = "loses", loss = "wins", draw = "draws" }
for _, word in ipairs(WORDS) do
  print(word .. ": the opener " .. FOR_THE_OPENER[chain(word):outcome()])
end
