local game = require "nimber.command.game"
local limits = require "nimber.command.limits"
local status = require "nimber.command.status"
local tables = require "nimber.command.tables"

---@type nimber.command.Command
return {
  summary = "Look for mistakes in a game's rules.",
  description = "Tests, on small positions, that the rules are pure, that labels are distinct, "
    .. "that play ends and keeps within bounds, that normalize and split keep values, and that "
    .. "closed forms agree with the search. It prints the smallest counterexample to each, and "
    .. "exits 1 if there is one.",
  examples = { "nimber check rules.lua", "nimber check rules.lua '{3, 4, 5}' --states 100000" },

  configure = function(parser)
    game.configure(parser)
    local help = "Where to start; ranges work too. Default: the game's start, or small integers."
    parser:argument("arguments", help):args("*"):argname "ARGS"
    limits.count_option(parser, "--states", "Look at no more than this many. Default: 3000.")
    limits.configure(parser)
  end,

  run = function(options)
    limits.apply(options)
    local asked = tables.open(options)
    local passed, report = table.unpack(status.blaming_usage(function()
      return { require("nimber.workbench.check").run(asked, options.states) }
    end))
    tables.write(tostring(report) .. "\n")
    return passed and status.ANSWER or status.FAILURE
  end,
}
