-- --compile: runs rules that are written in Lua as native code.

local compiling = require "nimber.compiling"

---@type nimber.cli.Flag
return {
  configure = function(parser)
    parser:flag("--compile", "Compile rules written in Lua to native code.")
  end,
  apply = function(options)
    compiling.by_default = options.compile or false
  end,
}
