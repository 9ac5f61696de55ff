--- nimber: a solver of impartial games.
local core = require "nimber.core"

---@class nimber
local nimber = {
  version = core.version,

  game = require "nimber.game",
  sum = core.sum,
  over = core.over,
  games = require "nimber.catalog",

  can_i_win = core.can_i_win,
  pool = core.pool,

  limits = core.limits,
  processors = core.processors,
  type = core.type,
  format = core.format,
}

-- Each feature adds its functions, and its methods of games and positions.
for _, add_feature in ipairs(require("nimber.modules").load "nimber.features") do
  add_feature(nimber)
end

return nimber
