-- A name that an expression on the command line gets wrong would be nil, and `pik ~= 1` true.

local prose = require "nimber.prose"

--- Lua's own parser tells whether the expression reads a name from outside: given a local of that
--- name, it takes it as an upvalue. The local is constant, so one that is assigned to is let pass.
---@param expression string
---@param parameters string[]
---@param name string
---@return boolean
local function is_free(expression, parameters, name)
  local source = "local %s <const> = {}; return function(%s) return %s\nend"
  local chunk = load(source:format(name, table.concat(parameters, ", "), expression), "=", "t", {})
  local closure = chunk and chunk()
  if type(closure) ~= "function" then return false end
  for index = 1, debug.getinfo(closure, "u").nups do
    if
      debug.getupvalue(closure --[[@as function]], index) == name
    then
      return true
    end
  end
  return false
end

--- Words about the first name that means nothing, even in a branch that would never run.
---@param expression string One that compiles by itself.
---@param parameters string[]
---@param globals table
---@return string? problem
return function(expression, parameters, globals)
  local is_seen = { _ENV = true }
  for name in expression:gmatch "[%a_][%w_]*" do
    if not is_seen[name] and globals[name] == nil and is_free(expression, parameters, name) then
      local known = parameters[1]
          and "; it may use " .. prose.series(parameters, "and", #parameters)
        or ""
      return ("the name '%s' is unknown%s"):format(name, known)
    end
    is_seen[name] = true
  end
end
