--- A source of positions: a game, a position, or a function from arguments to one of them.
local core = require "nimber.core"
local errors = require "nimber.errors"

local source = {}

---@alias nimber.Source nimber.Game|nimber.Position|string|fun(...): any

--- What to tell someone who asked for a name that is not in the catalog.
---@param name string
---@return string
function source.suggestion(name)
  local names = require("nimber.modules").names "nimber.games"
  local nearest = core.nearest((name:lower():gsub("[- ]", "_")), names)
  return nearest and ("Did you mean '%s'?"):format(nearest)
    or "The catalog has " .. table.concat(names, ", ") .. "."
end

--- A catalog entry, or the game of an octal code.
---@param name string
---@return (function|nimber.Game)?
function source.named(name)
  if name:find "^[%dC]?%.%x+$" or name:find "^%d*%.%d+$" or name:find "^[%dC]%.$" then
    return core.octal(name)
  end
  return require("nimber.catalog")[name]
end

--- Looks a name up, and refuses what can give no position.
---@param given nimber.Source
---@return any
function source.resolve(given)
  local kind = core.type(given) or type(given)
  if kind == "game" or kind == "position" or kind == "function" then return given end
  if type(given) ~= "string" then
    local expected = "a game, a position, a catalog name, or a function that gives a position"
    errors.raise("argument", "expected %s, not %s", expected, core.describe(given))
  end
  local name = tostring(given)
  return source.named(name)
    or errors.raise("argument", "there is no game called '%s'. %s", name, source.suggestion(name))
end

--- The most arguments that it takes.
---@param origin any
---@return integer
function source.arity(origin)
  if core.type(origin) == "position" then return 0 end
  local info = debug and type(origin) == "function" and debug.getinfo(origin, "u")
  return info and not info.isvararg and info.nparams or math.maxinteger
end

--- Lua would drop extra arguments silently, and so answer another question than the one asked.
---@param origin any
---@param count integer
---@param name string
function source.check_count(origin, count, name)
  local most = source.arity(origin)
  if count > most then
    local amount = most == 1 and "1 argument" or (most == 0 and "no" or most) .. " arguments"
    errors.raise("argument", "%s takes %s, but got %d", name, amount, count)
  end
end

--- The arguments of a game are its state: none gives its start, and several make an array.
---@param origin any
---@param arguments any[]
---@param name string
---@return nimber.Position
function source.position(origin, arguments, name)
  local count = #arguments
  if type(origin) == "function" then
    origin, count = origin(table.unpack(arguments)), 0
  end
  local kind = core.type(origin)
  if kind == "game" then
    if count == 0 then return origin() end
    if count == 1 then return origin(arguments[1]) end
    return origin(arguments)
  end
  if kind ~= "position" then
    local expected = "a game, a position, or a function that gives one"
    errors.raise("rule", "%s must return %s, not %s", name, expected, type(origin))
  end
  return origin
end

--- Calls an action that runs none of the user's code but the origin. Unless that is a function, the
--- rules cannot change meanwhile, and are looked at only once.
---@param origin any
---@param action function
---@param ... any
---@return any ...
function source.batch(origin, action, ...)
  if core.type(origin) then return core.batch(action, ...) end
  return action(...)
end

--- What to call each argument: a function's own names for them, else n, or n1, n2 and so on.
---@param origin any
---@param count integer
---@return string[]
function source.parameters(origin, count)
  local is_named = debug and type(origin) == "function" and not debug.getinfo(origin, "u").isvararg
  local names = {}
  for index = 1, count do
    names[index] = is_named and debug.getlocal(origin, index) or "n" .. (count > 1 and index or "")
  end
  return names
end

return source
