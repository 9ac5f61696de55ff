local game = require "nimber.command.game"
local json = require "nimber.json"
local limits = require "nimber.command.limits"
local status = require "nimber.command.status"
local tables = require "nimber.command.tables"

---@type nimber.command.Command
return {
  summary = "Find periods, and patterns of losing positions.",
  description = "Looks along one argument for a period or an arithmetic period of the values, and "
    .. "for residue classes of losing positions. It says what is proved and what was only seen. "
    .. "Without a range, the argument after those given runs from 0.",
  examples = {
    "nimber period 0.77",
    "nimber period 0.3F",
    "nimber period laskers_nim",
    "nimber period rules.lua 0..5000",
  },

  configure = function(parser)
    game.configure(parser)
    tables.configure_ranges(parser, "*")
    parser:flag("--json", "Print one JSON object.")
    limits.configure(parser)
  end,

  run = function(options)
    limits.apply(options)
    local pattern =
      status.blaming_usage(require "nimber.workbench.patterns.find", tables.open(options))
    tables.write((options.json and json.encode(pattern) or tostring(pattern)) .. "\n")
  end,
}
