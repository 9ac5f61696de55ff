--- The globals of the rule and the console: Lua and nimber, less what needs a computer's files or
--- could change the playground's own code.
local host = require "nimber.host"
local limits = require "nimber.playground.limits"
local nimber = require "nimber"

local FUNCTIONS = [[_VERSION assert collectgarbage error getmetatable ipairs next pairs pcall print
  rawequal rawget rawlen rawset select setmetatable tonumber tostring type warn xpcall]]
local LIBRARIES = "coroutine math string table utf8"

---@param what string
---@param remedy? string
---@return function
local function refusal(what, remedy)
  return function()
    host.raise("unsupported", "%s is not available in the browser%s", what, remedy or "")
  end
end

--- A copy of a library, in which only these functions work if any are named.
---@param name string
---@param allowed? table<string, boolean>
---@return table
local function copy(name, allowed)
  local library = {}
  for field, value in pairs(_G[name]) do
    if not allowed or allowed[field] then
      library[field] = value
    elseif type(value) == "function" then
      library[field] = refusal(name .. "." .. field)
    end
  end
  return library
end

--- A page has no C compiler, and only the speed depends on one.
local function interpret_every_rule()
  local define = nimber.game
  ---@param rules any
  ---@return nimber.Game
  rawset(nimber, "game", function(rules)
    if type(rules) ~= "table" or rules.compile ~= true and rules.compile ~= "auto" then
      return define(rules)
    end
    local interpreted = {}
    for field, value in next, rules do
      interpreted[field] = value
    end
    interpreted.compile = nil
    return define(interpreted)
  end)
end

local function adapt_nimber()
  interpret_every_rule()
  rawset(nimber, "limits", limits.set)
  rawset(nimber, "play", refusal("nimber.play", ": use the Play tab"))
  host.without_files "in the browser"
end

local globals = {
  nimber = nimber,
  arg = {},
  dofile = refusal "dofile",
  loadfile = refusal "loadfile",
  debug = copy("debug", { traceback = true }),
  io = copy("io", { write = true, flush = true, stdout = true, stderr = true }),
  os = copy("os", { clock = true, date = true, difftime = true, time = true }),
}
globals._G = globals
for name in FUNCTIONS:gmatch "%S+" do
  globals[name] = _G[name]
end
for name in LIBRARIES:gmatch "%S+" do
  globals[name] = copy(name)
end

--- Only text, since Lua does not check binary chunks.
---@param chunk string|function
---@param name? string
---@param _ any the mode
---@param ... table the environment
---@return function?
---@return string?
function globals.load(chunk, name, _, ...)
  if select("#", ...) == 0 then return load(chunk, name, "t", globals) end
  return load(chunk, name, "t", ...)
end

---@param name any
---@return nimber
function globals.require(name)
  if name ~= "nimber" then
    host.raise("unsupported", 'the browser can require only "nimber", not %s', name)
  end
  return nimber
end

adapt_nimber()
getmetatable("").__metatable = "string"

return globals
