local limits = require "nimber.command.limits"

---@type nimber.command.Command
return {
  summary = "Explore games in Lua, line by line. The default command.",
  description = "Reads Lua with the module and the catalog at hand, and prints each value. "
    .. "help() lists the functions. Ctrl-C cancels a query and keeps what it had proved. "
    .. 'reload "rules.lua" runs a file afresh, with the modules that it requires.',
  examples = { "nimber", "echo 'kayles(100):grundy()' | nimber" },
  default = true,
  handles_interrupts = true,

  configure = function(parser)
    limits.configure(parser, {
      ["--book"] = true,
      ["--same-rules"] = true,
      ["--same-rules-as"] = true,
      ["--trust-version"] = true,
      ["--sandbox"] = true,
    })
  end,

  run = function(options)
    limits.apply(options)
    return require("nimber.command.repl").run()
  end,
}
