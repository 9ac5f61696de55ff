local game = require "nimber.cli.game"
local limits = require "nimber.cli.limits"
local literal = require "nimber.cli.literal"
local nimber = require "nimber"

---@type nimber.cli.Command
return {
  summary = "Play against the engine.",
  description = "Plays a game against you. Type a move's label, or moves, hint, explain, undo or "
    .. "quit. The limits apply to each of the engine's moves.",
  examples = { "nimber play nim 3 4 5", "nimber play chomp 4 6 --second" },

  configure = function(parser)
    game.configure(parser)
    parser:argument("arguments", "Integers, Lua tables or strings."):args("*"):argname "ARGS"
    parser:flag("--second", "Let the engine move first.")
    limits.configure(parser)
  end,

  run = function(options)
    limits.apply(options)
    local position = game.open(options)(literal.read_all(options.arguments))
    nimber.play(position, { second = options.second, limits = limits.given(options) })
  end,
}
