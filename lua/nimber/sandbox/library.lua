--- Lua runs no hook inside a function written in C, in a finalizer, or just after a hook has
--- raised. This replaces each function of the standard library with which that could take long.
local errors = require "nimber.errors"
local patterns = require "nimber.sandbox.patterns"

local library = {}

---@param name string Of a standard library.
---@param replacements table<string, function>
local function replace(name, replacements)
  for field, replacement in pairs(replacements) do
    _G[name][field] = replacement
  end
end

---@param ok boolean
---@param ... any
---@return any ...
local function rethrow(ok, ...)
  if ok then return ... end
  error((...), 0)
end

local function bound_basics()
  local set_metatable = setmetatable
  rawset(_G, "setmetatable", function(object, metatable)
    if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
      errors.raise("unsupported", "__gc is not available in the sandbox")
    end
    return set_metatable(object, metatable)
  end)

  -- The handler runs once the stack has unwound, and so with hooks.
  local function handle(handler, ok, ...)
    if ok then return true, ... end
    return false, (select(2, pcall(handler, (...))))
  end
  rawset(_G, "xpcall", function(action, handler, ...)
    return handle(handler, pcall(action, ...))
  end)

  for name in ("collectgarbage dofile load loadfile warn"):gmatch "%S+" do
    _G[name] = nil
  end
end

--- A coroutine that a hook has ended would close its variables without hooks; pcall restores them.
local function bound_coroutines()
  for _, name in ipairs { "create", "wrap" } do
    local make = coroutine[name]
    rawset(coroutine, name, function(body)
      if type(body) ~= "function" then return make(body) end
      return make(function(...)
        return rethrow(pcall(body, ...))
      end)
    end)
  end
  -- Before Lua 5.4.5, nested calls of it overflow the C stack.
  rawset(coroutine, "close", nil)
end

---@param position any
---@param last integer
---@param name string
---@return integer
local function check_position(position, last, name)
  local index = math.tointeger(position)
  if index and index >= 1 and index <= last then return index end
  error(("bad argument #2 to '%s' (position out of bounds)"):format(name), 3)
end

--- A table's length can be made huge at no cost, so whatever shifts its elements is done in Lua.
local shifting = {}

function shifting.move(from, first, last, at, to)
  to = to or from
  if type(from) ~= "table" or type(to) ~= "table" then error("table.move needs tables", 2) end
  local backwards = rawequal(from, to) and at > first
  local start, stop, step = first, last, 1
  if backwards then
    start, stop, step = last, first, -1
  end
  for index = start, stop, step do
    to[index - first + at] = from[index]
  end
  return to
end

function shifting.insert(list, ...)
  local count, size = select("#", ...), #list
  if count == 1 then
    list[size + 1] = ...
    return
  end
  if count ~= 2 then error("wrong number of arguments to 'insert'", 2) end
  local position, value = ...
  position = check_position(position, size + 1, "insert")
  shifting.move(list, position, size, position + 1)
  list[position] = value
end

function shifting.remove(list, position)
  local size = #list
  position = (position == nil or position == size) and size
    or check_position(position, size + 1, "remove")
  local removed = list[position]
  shifting.move(list, position + 1, size, position)
  list[math.max(position, size)] = nil
  return removed
end

local function less(a, b)
  return a < b
end

local function bound_tables()
  replace("table", shifting)
  -- A comparison written in Lua gives the hook its turn.
  local sort = table.sort
  rawset(table, "sort", function(list, before)
    return sort(list, before or less)
  end)
end

local function bound_strings()
  replace("string", patterns)
  -- Only an empty result is not bounded by memory.
  local rep = string.rep
  rawset(string, "rep", function(text, count, separator)
    local is_empty = text == "" and (separator or "") == ""
    return rep(text, is_empty and math.tointeger(count) and 0 or count, separator)
  end)
  rawset(string, "dump", nil)
  getmetatable("").__metatable = "string"
end

--- Changes the globals of this Lua state.
function library.bound()
  bound_basics()
  bound_coroutines()
  bound_tables()
  bound_strings()
end

return library
