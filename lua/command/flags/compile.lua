-- --compile and --no-compile: whether rules that are written in Lua run as native code.

local status = require "nimber.command.status"

---@type nimber.command.Flag
return {
  configure = function(parser)
    parser:flag("--compile", "Compile rules written in Lua at once, not when a query runs long.")
    parser:flag("--no-compile", "Never compile them.")
  end,

  apply = function(options)
    if options.compile and options.no_compile then
      status.wrong_usage "--compile and --no-compile contradict each other"
    end
    local compile = options.compile or not options.no_compile and "auto"
    local define = require "nimber.define" { compile = compile }
    -- The catalog has not been loaded yet, so it gets this one too.
    package.loaded["nimber.game"], require("nimber").game = define, define
  end,
}
