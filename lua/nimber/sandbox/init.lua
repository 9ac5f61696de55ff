--- The globals of a sandboxed script. lua/binding/scripts/guest.c calls this once, in a fresh Lua
--- state without io, os, debug or package, and keeps the caps on time and memory.
local errors = require "nimber.errors"
local library = require "nimber.sandbox.library"

local FUNCTIONS = [[_VERSION assert error getmetatable ipairs next pairs pcall print rawequal rawget
  rawlen rawset select setmetatable tonumber tostring type xpcall]]
local LIBRARIES = "coroutine math string table utf8"

--- nimber.game, which takes `compile = true` for false.
---@param define fun(rules: any): nimber.Game
---@return fun(rules: any): nimber.Game
local function interpreting(define)
  return function(rules)
    if type(rules) ~= "table" or rawget(rules, "compile") ~= true then return define(rules) end
    local copy = {}
    for field, value in next, rules do
      copy[field] = value
    end
    copy.compile = false
    return define(copy)
  end
end

--- Gives a module as a function and its file's name, or else the reason why there is none.
---@alias nimber.ModuleSearcher fun(name: string): function|string, string?

---@param nimber table
---@param search? nimber.ModuleSearcher of the folder that the host has named
---@return fun(name: any): any
local function requiring(nimber, search)
  ---@type table<string, any>
  local loaded = { nimber = nimber }
  local is_loading = {}
  local loading = {
    __close = function(self)
      is_loading[self.name] = nil
    end,
  }
  return function(name)
    if loaded[name] ~= nil then return loaded[name] end
    if not search or type(name) ~= "string" then
      local allowed = search and "modules by their names" or '"nimber"'
      return errors.raise("unsupported", "the sandbox can require only %s, not %s", allowed, name)
    end
    if is_loading[name] then errors.raise("rule", "the module %s requires itself", name) end
    local chunk, file = search(name)
    if type(chunk) == "string" then
      errors.raise("unsupported", "the sandbox cannot require %q: %s", name, chunk)
    end
    local _ <close> = setmetatable({ name = name }, loading)
    is_loading[name] = true
    local module = chunk(name, file)
    loaded[name] = module == nil or module
    return loaded[name]
  end
end

---@param ignores_compile boolean
---@param search? nimber.ModuleSearcher
---@return table globals
return function(ignores_compile, search)
  require "nimber.workbench.discover.formula" -- it keeps `load`, for the text that it writes itself
  -- The module gets the bounded library too, since it works on what the script gives it.
  library.bound()
  local nimber = require "nimber.sandbox.module"
  if ignores_compile then nimber.game = interpreting(nimber.game) end

  -- These are copies, so that the script cannot change what the module calls.
  local globals = { nimber = nimber }
  for name in FUNCTIONS:gmatch "%S+" do
    globals[name] = _G[name]
  end
  for name in LIBRARIES:gmatch "%S+" do
    globals[name] = {}
    for field, value in pairs(_G[name]) do
      globals[name][field] = value
    end
  end
  globals._G = globals
  globals.require = requiring(nimber, search)
  return globals
end
