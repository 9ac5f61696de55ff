local script = require "nimber.cli.script"

---@type nimber.cli.Flag
return {
  configure = function(parser)
    parser:flag("--sandbox", "Keep a Lua file from the machine, and cap its time and memory.")
  end,

  apply = function(options)
    script.is_sandboxed = options.sandbox == true
  end,
}
