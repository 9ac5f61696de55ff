---@type nimber.cli.Command
return {
  summary = "Print the completion script for bash.",
  examples = { "source <(nimber completion)" },

  configure = function() end,

  run = function()
    io.stdout:write(require "nimber.cli.completion"((require("nimber.cli.parser").build())))
  end,
}
