--- The names that the console has: the rule's globals, and behind them those of the command's REPL.
local globals = require "nimber.playground.globals"
local nimber = require "nimber.playground.library"
local rule = require "nimber.playground.rule"

local console = {}

---@param request nimber.playground.Request
---@return table<string, any>
local function extras(request)
  local names = { games = nimber.games, help = nimber.help }
  for name, make in pairs(nimber.games) do
    names[name] = make
  end
  -- Arguments that give no position are reported by the views, and must not disable the console.
  local has_position, position = pcall(rule.position, request)
  names.rule, names.position = rule.for_console(), has_position and position or nil
  return names
end

--- Assignments go to the rule's globals.
---@param request nimber.playground.Request
---@return table
function console.environment(request)
  local behind = extras(request)
  return setmetatable({}, {
    __newindex = globals,
    __index = function(_, name)
      local value = rawget(globals, name)
      if value == nil then return behind[name] end
      return value
    end,
    __pairs = function()
      local all = {}
      for _, names in ipairs { behind, globals } do
        for name, value in next, names do
          all[name] = value
        end
      end
      return next, all
    end,
  })
end

return console
