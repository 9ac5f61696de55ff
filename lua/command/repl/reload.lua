-- The REPL's `reload`: runs a file again, together with the modules that it requires.

local core = require "nimber.core"
local errors = require "nimber.errors"
local neighbours = require "nimber.command.neighbours"
local script = require "nimber.command.script"

---@param name any
---@return string? path if it is no module
local function find(name)
  if type(name) ~= "string" then
    local example = 'reload takes a file or a module, as in reload "rules.lua", not %s'
    errors.raise("argument", example, core.describe(name))
  end
  if name:find "/" or script.has_extension(name) then return name end
  local is_module = neighbours.found[name] or package.searchpath(name, package.path)
  return not is_module and name or nil
end

---Unloads each module that came from a Lua file. A rule may call `require` only once it runs, so
---those that a file needs cannot be told from the rest.
---@param is_kept table<any, boolean>
---@return table<string, any> unloaded
local function unload(is_kept)
  local unloaded = {}
  for name, module in pairs(package.loaded) do
    local is_users = type(name) == "string" and not is_kept[name] and not package.preload[name]
    if is_users and (neighbours.found[name] or package.searchpath(name, package.path)) then
      unloaded[name], package.loaded[name] = module, nil
    end
  end
  return unloaded
end

---Makes the function. The modules that are loaded by now are not the user's, and stay.
---@return fun(name: string?, ...): ...any
return function()
  local is_kept, latest = {}, nil
  for name in pairs(package.loaded) do
    is_kept[name] = true
  end

  local function run(name, ...)
    local path = find(name)
    local chunk = path and script.load(path, { command = "repl" })
    local before, is_done = unload(is_kept), false
    -- After a mistake in an edit, the old modules and the new must not mix.
    local _ <close> = setmetatable({}, {
      __close = function()
        if is_done then return end
        unload(is_kept)
        for module_name, module in pairs(before) do
          package.loaded[module_name] = module
        end
      end,
    })
    local results = chunk and table.pack(chunk(...)) or { require(name), n = 1 }
    is_done = true
    return table.unpack(results, 1, results.n)
  end

  return function(...)
    if select("#", ...) > 0 or not latest then latest = table.pack(...) end
    return run(table.unpack(latest, 1, latest.n))
  end
end
