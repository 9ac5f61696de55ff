--- The fingerprint of release 0.1.0, only to find the facts that a book has under one. It saw less
--- than today's, so it also says whether it has missed something of these rules.
local code = require "nimber.book.code"
local fingerprint = require "nimber.book.fingerprint"
local names = require "nimber.book.names"

local IS_5_4 = _VERSION == "Lua 5.4"
local LOADK, GETUPVAL, SETUPVAL, GETTABUP, SETTABUP, SELF = 3, 9, 10, 11, 15, 20

---@alias nimber.book.Use { is_whole: boolean?, fields: string[] }

---@param prototype nimber.compile.Prototype
---@param uses nimber.book.Use[] by upvalue; nil for a variable of an enclosing function
---@param named { methods: string[], modules: string[] }
local function note_uses(prototype, uses, named)
  local constants = prototype.constants
  for pc, word in ipairs(prototype.code) do
    local op, a, b, c = word & 0x7F, word >> 7 & 0xFF, word >> 16 & 0xFF, word >> 24
    local use = uses[(op == SETTABUP and a or b) + 1]
    if use and (op == GETUPVAL or op == SETUPVAL) then
      use.is_whole = true
    elseif use and (op == GETTABUP or op == SETTABUP) then
      table.insert(use.fields, constants[op == GETTABUP and c or b])
    elseif op == SELF and (word >> 15 & 1 == 1 or not IS_5_4) then
      table.insert(named.methods, constants[c])
    end
    local after = prototype.code[pc + 1]
    if op == GETTABUP and constants[c] == "require" and after & 0x7F == LOADK then
      table.insert(named.modules, constants[after >> 15])
    end
  end
  for _, child in ipairs(prototype.children) do
    local inherited = {}
    for index, upvalue in ipairs(child.upvalues) do
      inherited[index] = not upvalue.is_local and uses[upvalue.index + 1] or nil
    end
    note_uses(child, inherited, named)
  end
end

---@class nimber.book.FirstWalk: nimber.book.Walk
---@field unseen_requires integer
local Walk = setmetatable({ unseen_requires = 0 }, fingerprint.Walk)
Walk.__index = Walk

---@param value any
function Walk:value(value)
  local name = names.of(value)
  if name == "require" then self.unseen_requires = self.unseen_requires + 1 end
  fingerprint.Walk.value(self, value)
end

--- Writes `container[key]` without running any of the user's code.
---@param container any
---@param key string
function Walk:field(container, key)
  local passed = {}
  while type(container) == "table" and not passed[container] do
    passed[container] = true
    local value, metatable = rawget(container, key), debug.getmetatable(container)
    if value ~= nil or not metatable then return self:value(value) end
    local fallback = rawget(metatable, "__index")
    if type(fallback) ~= "table" or rawget(metatable, "__newindex") then break end
    container = fallback
  end
  self:write "whole"
  self:value(container)
end

---@param globals any
---@param key string
function Walk:global(globals, key)
  local exists, value = pcall(function()
    return globals[key]
  end)
  if not exists then value = nil end
  self:value(value)
end

---@param lua_function function
function Walk:closure(lua_function)
  local prototype, uses, named = code.prototype(lua_function), {}, { methods = {}, modules = {} }
  for index = 1, #prototype.upvalues do
    uses[index] = { fields = {} }
  end
  note_uses(prototype, uses, named)
  self.unseen_requires = self.unseen_requires - #named.modules
  self:write(code.digest(lua_function))
  for index, use in ipairs(uses) do
    local name, upvalue = debug.getupvalue(lua_function, index)
    if use.is_whole then self:value(upvalue) end
    for _, key in ipairs(use.is_whole and {} or use.fields) do
      if name == "_ENV" then
        self:global(upvalue, key)
      else
        self:field(upvalue, key)
      end
    end
  end
  for _, method in ipairs(named.methods) do
    local added = rawget(string, method)
    if added and not names.of(added) then self:value(added) end
  end
  for _, module in ipairs(named.modules) do
    local is_found, loaded = pcall(require, module)
    names.update()
    self:value(is_found and loaded)
  end
end

---@return boolean
local function have_strings_changed()
  for event, handler in next, debug.getmetatable "" or {} do
    local is_standard = event == "__index" and handler == string
      or event ~= "__index" and names.is_c_function(handler)
    if not is_standard then return true end
  end
  return false
end

---@param game nimber.Game
---@param rules_of fun(game: nimber.Game): table
---@return nimber.book.Print
return function(game, rules_of)
  local walk = Walk:new(rules_of)
  ---@cast walk nimber.book.FirstWalk
  local digest = walk:all(game)
  local has_gap = walk.unseen_requires > 0 or walk.numbers[package] or have_strings_changed()
  return { fingerprint = digest, gap = has_gap and "modules or the metatable of strings" or nil }
end
