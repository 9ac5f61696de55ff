local game = require "nimber.command.game"
local limits = require "nimber.command.limits"
local literal = require "nimber.command.literal"
local progress = require "nimber.command.progress"

---@type nimber.command.Command
return {
  summary = "Check a certificate against the rules alone.",
  description = "Checks what `nimber prove` wrote, with no search. The status is 1 if the "
    .. "certificate does not prove its claim about this position.",
  examples = { "nimber verify proof.txt examples/can_i_win_rule.lua 20 152" },

  configure = function(parser)
    parser:argument("file", "The certificate, or - for standard input."):argname "FILE"
    game.configure(parser)
    parser:argument("arguments", "Integers, Lua tables or strings."):args("*"):argname "ARGS"
    limits.configure(parser)
  end,

  run = function(options)
    limits.apply(options)
    local position = game.open(options)(literal.read_all(options.arguments))
    local outcome = position:verify(options.file, limits.given(options))
    progress.clear()
    print(("Verified: a %s for the player to move."):format(outcome))
  end,
}
