-- --compile and --no-compile: whether rules that are written in Lua run as native code.

local core = require "nimber.core"
local progress = require "nimber.command.progress"
local status = require "nimber.command.status"

local has_told = false

---@param reason string
local function tell_of_slow_rules(_, reason)
  if has_told then return end
  has_told = true
  progress.erase_line()
  local form = "nimber: the rules are interpreted, which is slower: %s\n"
  io.stderr:write(form:format(core.printable(reason:match "[^\n]*")))
end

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
    local define = require "nimber.define" { compile = compile, on_slow_rules = tell_of_slow_rules }
    -- The catalog has not been loaded yet, so it gets this one too.
    package.loaded["nimber.game"], require("nimber").game = define, define
  end,
}
