local nimber = require "nimber"
local source = require "nimber.source"
local status = require "nimber.command.status"

---@type nimber.command.Command
return {
  summary = "Show the catalog of games.",
  description = "Shows each game of the catalog with its rules in a line, or one game in full.",
  examples = { "nimber list", "nimber list wythoff" },

  configure = function(parser)
    parser:argument("game", "A catalog name."):args("?"):argname "GAME"
  end,

  run = function(options)
    local make = options.game and nimber.games[options.game]
    if options.game and not make then
      status.wrong_usage(
        "there is no game called '%s'\n%s",
        options.game,
        source.suggestion(options.game)
      )
    end
    io.stdout:write(make and nimber.help(make) or tostring(nimber.list()), "\n")
  end,
}
