---@type nimber.command.Command
return {
  summary = "Print the completion script for bash.",
  examples = { "source <(nimber completion)" },

  configure = function() end,

  run = function()
    io.stdout:write(require "nimber.command.completion"((require("nimber.command.parser").build())))
  end,
}
