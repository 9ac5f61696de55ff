-- Flags that belong to a feature, not to a command. Each is one file in command/flags.

---@class nimber.command.Flag
---@field configure fun(parser: table) Declares it on every command that takes limits.
---@field apply? fun(options: table) Runs before the command.
---@field adopt? fun(position: nimber.Position, options: table) Sees each position made from GAME.
---@field finish? fun(options: table) Runs after the command, however that ended.

---@type nimber.command.Flag[]
local all = require("nimber.modules").load "nimber.command.flags"

---@param step "configure"|"apply"|"adopt"|"finish"
---@param ... any
return function(step, ...)
  for _, flag in ipairs(all) do
    if flag[step] then flag[step](...) end
  end
end
