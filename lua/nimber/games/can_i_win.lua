--- Can I Win: pick a number from 1..max, each at most once, and add it to a shared total.
---
--- Ending: whoever brings the total to the target or beyond wins. A target of 0 or less is a
--- finished win, and one above the sum of all the numbers is a draw.
--- State: the numbers picked so far.
--- Labels: the number picked, from 1 up.
local core = require "nimber.core"

local already_won = require "nimber.game" {
  name = "can_i_win",
  id = "nimber/can_i_win already won",
  version = 1,
  fixed = true,
  start = {},
  moves = function() end,
  show = function()
    return "the target is already reached"
  end,
  picture = function()
    return { row = {}, ending = "The target is already reached." }
  end,
  result = function()
    return "win"
  end,
}

local game_of = require "nimber.shared_games"(function(max, target)
  return core.pool { name = "can_i_win", items = max, target = target }
end)

---@param max integer
---@param target integer
---@return nimber.Position
return function(max, target)
  max, target = core.check_integer(max, "max", 0), core.check_integer(target, "target")
  return (target <= 0 and already_won or game_of(max, target))()
end
