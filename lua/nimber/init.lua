--- nimber: a solver of impartial games. This is the whole interface, but for the methods that
--- lua/binding gives to games, positions and searches. lua/types describes each name.
local core = require "nimber.core"
local heaps = require "nimber.heaps"

--- A function whose module loads when it is first called.
---@param module string
---@param field? string unless the module is the function
---@return function
local function lazy(module, field)
  return function(...)
    local loaded = require(module)
    return (field and loaded[field] or loaded)(...)
  end
end

--- One that asks many queries, and runs none of the user's code between them.
---@param action function
---@return function
local function batched(action)
  return function(...)
    return core.batch(action, ...)
  end
end

---@class nimber
local nimber = {
  version = core.version,

  game = require "nimber.game",
  sum = core.sum,
  over = core.over,
  again = core.again,
  load = lazy("nimber.saving", "load"),

  games = require "nimber.catalog",
  graphs = require "nimber.graphs",
  can_i_win = core.can_i_win,
  pool = core.pool,
  octal = core.octal,
  subtraction = core.subtraction,
  placement = core.placement,
  coin_turning = lazy "nimber.coin_turning",

  value = lazy("nimber.partisan", "value"),
  count_sums = lazy("nimber.counting", "count_sums"),
  mex = lazy("nimber.counting", "mex"),
  nim_product = core.nim_product,
  quotient = lazy("nimber.misere.quotients", "of_positions"),

  check = lazy("nimber.workbench.check", "call"),
  discover = lazy("nimber.workbench.discover", "call"),
  draw = lazy("nimber.workbench.draw", "call"),
  guess = lazy("nimber.workbench.patterns.guess", "call"),
  period = lazy "nimber.workbench.patterns",
  play = lazy "nimber.workbench.play",
  solve = lazy "nimber.workbench.solve",
  table = lazy "nimber.workbench.tables",
  list = lazy "nimber.workbench.help.list",
  -- A call's further results must not be taken for a width.
  show = function(value)
    return require "nimber.show"(value)
  end,

  limits = core.limits,
  processors = core.processors,
  type = core.type,
  format = core.format,
}

---@diagnostic disable-next-line: duplicate-set-field
function nimber.help(...)
  return require "nimber.workbench.help"(nimber, ...)
end

local game, position = core.game_methods, core.position_methods

game.period = heaps.period
game.histogram = batched(lazy("nimber.counting", "histogram"))
game.quotient = lazy("nimber.misere.quotients", "of_heaps")

---@param path string|false
---@param options? nimber.BookOptions
---@return nimber.Game
function game:book(path, options)
  require("nimber.book").set(self, path, options)
  return self
end

position.save = lazy("nimber.saving", "save")
position.picture = lazy("nimber.picture", "of")
position.describe = lazy("nimber.picture", "describe")
core.match_methods.save = position.save
position.value = lazy("nimber.partisan", "of_position")
position.outcome_class = lazy("nimber.partisan", "outcome_class")
position.turn = lazy("nimber.partisan.turns", "with")
position.explain =
  require("nimber.partisan.turns").with_values(position.explain, lazy("nimber.partisan", "explain"))
position.genus = lazy("nimber.misere.forms", "genus")
position.misere_form = lazy("nimber.misere.forms", "form")
position.loopy_grundy = lazy "nimber.loopy"
position.certificate = batched(lazy("nimber.certificates", "certificate"))
position.verify = batched(lazy("nimber.certificates", "verify"))

return nimber
