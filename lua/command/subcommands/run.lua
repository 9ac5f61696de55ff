local limits = require "nimber.command.limits"
local script = require "nimber.command.script"

---@type nimber.command.Command
return {
  summary = "Run a Lua script with the module at hand.",
  description = 'Runs a Lua script in which `require "nimber"` works. Every word after SCRIPT goes '
    .. "to the script. The limits are the defaults of each query that it makes.",
  examples = { "nimber run examples/can_i_win.lua", "nimber run --seconds 60 study.lua 1 100" },
  takes_rest = true,

  configure = function(parser)
    parser:argument("script", "A Lua file, or - for standard input."):argname "SCRIPT [ARGS...]"
    limits.configure(parser, limits.OF_A_GAME)
  end,

  run = function(options)
    local chunk = script.load(options.script, options)
    limits.apply(options)
    -- As in lua, the words up to the script have negative indices, and the interpreter the lowest.
    local shift, shifted = #arg - #options.rest, {}
    for index, word in pairs(arg) do
      shifted[index - shift] = word
    end
    _G.arg = shifted
    script.call(chunk, table.unpack(options.rest))
  end,
}
