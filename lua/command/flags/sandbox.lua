-- --sandbox: Lua files run as other people's scripts do.

local status = require "nimber.command.status"

---@type nimber.command.Flag
return {
  configure = function(parser)
    parser:flag("--sandbox", "Keep a Lua file from the machine, and cap its time and memory.")
  end,

  apply = function(options)
    if options.trust and options.sandbox then
      status.wrong_usage "--trust and --sandbox contradict each other"
    end
    if not options.sandbox then return end
    if options.compile then status.wrong_usage "the compiler is not available with --sandbox" end
    if options.command == "repl" then
      status.wrong_usage "--sandbox confines Lua files, not what is typed: use `nimber run`"
    end
  end,
}
