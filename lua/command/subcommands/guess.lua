local deadline = require "nimber.command.deadline"
local expression = require "nimber.command.expression"
local game = require "nimber.command.game"
local limits = require "nimber.command.limits"
local status = require "nimber.command.status"
local tables = require "nimber.command.tables"

---@type nimber.command.Command
return {
  summary = "Test a guess, and find its first counterexample.",
  description = "Compares a guess with the engine over ranges, and exits 1 at the first "
    .. "difference. The guess gives true where the player to move wins, or an outcome, or a value.",
  examples = {
    "nimber guess nim 'n1 ~ n2' 0..50 0..50",
    "nimber guess fibonacci_nim 'function(n) return n <= 3 end' 1..100 --losing",
  },

  configure = function(parser)
    game.configure(parser)
    local help = "A Lua expression in the arguments, a function, or a .lua file that returns one."
    parser:argument("guess", help):argname "GUESS"
    tables.configure_ranges(parser, "+")
    tables.configure_where(parser)
    parser:flag("--losing", "The guess is true where the player to move loses.")
    limits.configure(parser)
  end,

  run = function(options)
    limits.apply(options)
    local asked = tables.open(options)
    local rule = deadline.bound(expression(options.guess, "guess", asked.names, options))
    local holds, verdict =
      require("nimber.workbench.patterns.guess").test(asked, rule, options.losing)
    tables.write(verdict.message .. "\n")
    return holds and status.ANSWER or status.FAILURE
  end,
}
