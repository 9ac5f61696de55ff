local game = require "nimber.command.game"
local limits = require "nimber.command.limits"
local status = require "nimber.command.status"
local tables = require "nimber.command.tables"

---@type nimber.command.Command
return {
  summary = "Draw a plot, a map, a board or the game graph, as SVG.",
  description = "Writes SVG to standard output: with one range a plot of Grundy values, with two a "
    .. "map of outcomes, and with none the game graph, which needs Graphviz.",
  examples = {
    "nimber draw kayles 0..200 > kayles.svg",
    "nimber draw wythoff 0..40 0..40 > wythoff.svg",
    "nimber draw chomp 2 3 --dot",
    "nimber draw hex 5 --board > hex.svg",
  },

  configure = function(parser)
    game.configure(parser)
    tables.configure_ranges(parser, "*")
    tables.choice(parser, "format", {
      { "svg", "Write SVG. This is the default." },
      { "dot", "Write the game graph in Graphviz's language." },
    })
    tables.choice(parser, "view", {
      { "thermograph", "Draw the thermograph of a partisan position." },
      { "board", "Draw the position's board." },
      { "graph", "Draw the game graph. This is the default without ranges." },
    })
    limits.count_option(
      parser,
      "--levels",
      "Cut the graph at this depth. Default: what is legible."
    )
    parser:option("--title", "The picture's title."):argname "TEXT"
    limits.configure(parser)
  end,

  run = function(options)
    limits.apply(options)
    tables.write(
      status.blaming_usage(require("nimber.workbench.draw").picture, tables.open(options), options)
    )
  end,
}
