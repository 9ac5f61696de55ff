--- The values that a fingerprint knows by name: those of Lua's libraries and of nimber. So neither
--- an address nor a new release of either changes it.
local names = {}

local BASICS = [[assert collectgarbage dofile error getmetatable ipairs load loadfile next pairs
  pcall print rawequal rawget rawlen rawset require select setmetatable tonumber tostring type warn
  xpcall]]
local LIBRARIES = { "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" }

---@param value any
---@return boolean
function names.is_c_function(value)
  return type(value) == "function" and debug.getinfo(value, "S").what == "C"
end

---@type table<any, string>
local known = setmetatable({}, { __mode = "k" })
---@type table<string, boolean>
local named_modules = {}

--- Of a value's names the shortest counts, whichever `next` finds first.
---@param value any
---@param name string
local function add(value, name)
  if type(value) ~= "function" and type(value) ~= "table" then return end
  local other = known[value]
  if not other or #name < #other or #name == #other and name < other then known[value] = name end
end

for name in BASICS:gmatch "%S+" do
  if names.is_c_function(rawget(_G, name)) then add(_G[name], name) end
end
for _, library in ipairs(LIBRARIES) do
  add(rawget(_G, library), library)
  for field, value in next, rawget(_G, library) or {} do
    if names.is_c_function(value) then add(value, ("%s.%s"):format(library, field)) end
  end
end

--- Learns the names in those of nimber's modules that have been loaded since the last call.
function names.update()
  for _, module in ipairs(require("nimber.core").sources) do
    local loaded = not named_modules[module] and package.loaded[module]
    if loaded then
      named_modules[module] = true
      add(loaded, module)
      for field, value in next, module == "nimber" and loaded or {} do
        local is_own = type(value) == "function" and debug.getinfo(value, "S").source
        if is_own == "=[C]" or is_own and is_own:find "^@nimber/" then
          add(value, "nimber." .. field)
        end
      end
    end
  end
end

---@param value any
---@return string?
function names.of(value)
  return known[value]
end

--- Every name under which a loaded module offers a function whose code cannot be read.
---@param c_function function
---@return string
function names.in_modules(c_function)
  local found = {}
  for module, loaded in next, package.loaded do
    if loaded == c_function then table.insert(found, tostring(module)) end
    for field, value in next, type(loaded) == "table" and loaded ~= _G and loaded or {} do
      if rawequal(value, c_function) then table.insert(found, ("%s.%s"):format(module, field)) end
    end
  end
  table.sort(found)
  return table.concat(found, " ")
end

--- The event that the function handles for strings, as those of Lua's arithmetic do.
---@param c_function function
---@return string?
function names.of_string_event(c_function)
  for event, handler in next, debug.getmetatable "" or {} do
    if handler == c_function and not debug.getupvalue(handler, 1) then return event end
  end
  return nil
end

--- The name under which its module offers one of nimber's own Lua functions, if it does.
---@param own_function function
---@return string?
function names.in_own_module(own_function)
  local path = debug.getinfo(own_function, "S").source:match "^@(.*)%.lua$"
  local module = path:gsub("/init$", ""):gsub("/", ".")
  local loaded = package.loaded[module]
  if type(loaded) ~= "table" then return nil end
  for _, offered in ipairs { loaded, getmetatable(loaded) } do
    for field, value in next, offered do
      if value == own_function then return ("%s.%s"):format(module, field) end
    end
  end
  return nil
end

return names
