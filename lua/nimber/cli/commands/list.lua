local nimber = require "nimber"
local source = require "nimber.source"
local status = require "nimber.cli.status"

---@type nimber.cli.Command
return {
  summary = "Show the catalog of games.",
  description = "Shows each game of the catalog with its rules in a line, or one game in full.",
  examples = { "nimber list", "nimber list wythoff" },

  configure = function(parser)
    parser:argument("game", "A catalog name."):args("?"):argname "GAME"
  end,

  run = function(options)
    local make = options.game and status.blaming_usage(source.resolve, options.game)
    io.stdout:write(make and nimber.help(make) or tostring(nimber.list()), "\n")
  end,
}
