--- A digest of a Lua function's code, without its lines, its file or the names of its variables.
local core = require "nimber.core"

local IS_5_4 = _VERSION == "Lua 5.4"

local code = {}

code.prototype = require(IS_5_4 and "nimber.compile.bytecode" or "nimber.lua_5_5.bytecode")

---@param prototype nimber.compile.Prototype
---@param pieces string[]
local function write(prototype, pieces)
  local last = -1
  for index in pairs(prototype.constants) do
    last = math.max(last, index)
  end
  local form = "(%d %s [%s]"
  local words = table.concat(prototype.code, " ")
  table.insert(pieces, form:format(prototype.parameters, prototype.is_vararg, words))
  for index = 0, last do
    table.insert(pieces, ("%q"):format(prototype.constants[index]))
  end
  for _, child in ipairs(prototype.children) do
    for _, upvalue in ipairs(child.upvalues) do
      table.insert(pieces, (upvalue.is_local and "local" or "upvalue") .. upvalue.index)
    end
    write(child, pieces)
  end
  table.insert(pieces, ")")
end

--- A sweep may make a closure of the same function for each of its cases.
---@type table<string, { digest: string }>
local by_dump = setmetatable({}, { __mode = "v" })

---@param lua_function function
---@return string
function code.digest(lua_function)
  local dump = string.dump(lua_function, true)
  local known = by_dump[dump]
  if known then return known.digest end
  -- Some instructions mean one thing in Lua 5.4 and another in 5.5.
  local pieces = { not IS_5_4 and _VERSION or nil }
  write(code.prototype(lua_function), pieces)
  known = { digest = core.digest(table.concat(pieces, " ")) }
  by_dump[dump] = known
  return known.digest
end

return code
